"""Players' links. Only their hashes are kept, so a copy of the ledger lets nobody in."""

import secrets
from hashlib import sha256

from sqlalchemy import delete, select

from ledger.store.database import Database
from ledger.store.tables import entries, invites


def digest(token: str) -> bytes:
    """The tokens are random and long, so they need no salt and no slow hash."""
    return sha256(token.encode(errors="replace")).digest()


def holders(database: Database) -> dict[bytes, int]:
    return dict(database.query(select(invites)))


def issue(database: Database, character: int) -> str:
    """A new token, which ends the character's last."""
    token = secrets.token_urlsafe(24)
    with database.transaction(entries):
        _end(database, character)
        database.insert(invites, [(digest(token), character)])
    return token


def revoke(database: Database, character: int) -> None:
    with database.transaction(entries):
        _end(database, character)


def _end(database: Database, character: int) -> None:
    database.query(delete(invites).where(invites.c.character_id == character))
