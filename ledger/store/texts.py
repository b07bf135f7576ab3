"""The text index: FTS5 in SQLite, and a GIN index in PostgreSQL."""

from collections.abc import Collection, Sequence

from sqlalchemy import Select, bindparam, delete, select, text

from ledger.store.database import Database
from ledger.store.tables import entries, tellings, texts

_LAST = select(tellings.c.id, tellings.c.upto).order_by(tellings.c.id.desc()).limit(1)
_HASH = select(entries.c.hash).where(entries.c.n == bindparam("n"))


def _matching(condition: str) -> Select[tuple[int]]:
    found = select(texts.c.rowid).where(text(condition))
    within = tellings.c.n.between(bindparam("first"), bindparam("last"))
    return select(tellings.c.n).where(tellings.c.id.in_(found), within)


IN_SQLITE = _matching("texts MATCH :query")
IN_POSTGRESQL = _matching("tokens @@ CAST(:query AS tsquery)")


class Texts:
    """Tokens are letters and digits alone, so none can be taken for a query's syntax."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def upto(self) -> int:
        """The entry as of which it is whole."""
        return self._last()[1]

    def _last(self) -> tuple[int, int]:
        return next(iter(self._database.query(_LAST)), (0, 0))

    def matching(
        self, tokens: Collection[str], starts: Collection[str], first: int, last: int
    ) -> set[int]:
        """The entries with a telling that has all the tokens, and one with each of the starts."""
        if self._database.path:
            terms = [*(f'"{token}"' for token in tokens), *(f'"{start}"*' for start in starts)]
            statement, query = IN_SQLITE, " AND ".join(terms)
        else:
            terms = [*(f"'{token}'" for token in tokens), *(f"'{start}':*" for start in starts)]
            statement, query = IN_POSTGRESQL, " & ".join(terms)
        found = self._database.query(statement, {"query": query, "first": first, "last": last})
        return {n for (n,) in found}

    def extend(
        self, told: Sequence[tuple[int, Collection[str]]], since: int, upto: int, hash: bytes
    ) -> bool:
        """Not if another has got there first, or the ledger is no longer the one that was told."""
        database = self._database
        with database.transaction(entries):
            last, reached = self._last()
            if reached != since or database.query(_HASH, {"n": upto}) != [(hash,)]:
                return False
            rows = list(enumerate(told or [(0, ())], last + 1))
            database.insert(tellings, [(id, n, upto) for id, (n, _) in rows])
            database.insert(texts, [(id, " ".join(tokens)) for id, (_, tokens) in rows])
        return True

    def clear(self) -> None:
        """Inside a transaction."""
        self._database.query(delete(tellings))
        emptying = text("INSERT INTO texts (texts) VALUES ('delete-all')")
        self._database.query(emptying if self._database.path else delete(texts))
