"""Links to the pages. Only their hashes are kept, so a copy of the ledger lets nobody in."""

import secrets
from hashlib import sha256

from sqlalchemy import delete, select

from ledger.store.database import Database
from ledger.store.tables import entries, invites

THE_GM = 0
"""A player's link is held by their character. The console's are held by this, and numbers below."""
_CONSOLES = 5
_ALL = select(invites)


def digest(token: str) -> bytes:
    """The tokens are random and long, so they need no salt and no slow hash."""
    return sha256(token.encode(errors="replace")).digest()


def holders(database: Database) -> dict[bytes, int]:
    return dict(database.query(_ALL))


def issue(database: Database, holder: int) -> str:
    """A new token, which ends the holder's last."""
    token = secrets.token_urlsafe(24)
    with database.transaction(entries):
        _end(database, holder)
        database.insert(invites, [(digest(token), holder)])
    return token


def another_console(database: Database) -> str:
    """The last few stay good, so that a console that is open outlives a restart."""
    newest = min([THE_GM, *holders(database).values()]) - 1
    if newest + _CONSOLES < THE_GM:
        revoke(database, newest + _CONSOLES)
    return issue(database, newest)


def revoke(database: Database, character: int) -> None:
    with database.transaction(entries):
        _end(database, character)


def _end(database: Database, holder: int) -> None:
    held = invites.c.character_id
    database.query(delete(invites).where(held <= holder if holder == THE_GM else held == holder))
