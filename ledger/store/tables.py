"""The schema. Migrations create it; a test holds the two in agreement."""

from sqlalchemy import BigInteger, Column, Integer, String, column, table
from sqlmodel import Field, SQLModel

# On SQLite only INTEGER makes a key the rowid.
NUMBER = BigInteger().with_variant(Integer(), "sqlite")
# A prefix is a range of topics only in byte order.
TOPIC = String().with_variant(String(collation="C"), "postgresql")


def _number() -> int:
    return Field(  # type: ignore[no-any-return]
        sa_column=Column(NUMBER, primary_key=True, autoincrement=False)
    )


class StoredEntry(SQLModel, table=True):
    __tablename__ = "entries"

    n: int = _number()
    entry: bytes
    hash: bytes


class StoredOpening(SQLModel, table=True):
    __tablename__ = "openings"

    n: int = _number()
    salt: bytes
    event: bytes


class StoredTopic(SQLModel, table=True):
    __tablename__ = "topics"
    __table_args__ = ({"sqlite_with_rowid": False},)

    topic: str = Field(sa_column=Column(TOPIC, primary_key=True))
    n: int = _number()


class StoredInvite(SQLModel, table=True):
    __tablename__ = "invites"

    token_hash: bytes = Field(primary_key=True)
    character_id: int = Field(sa_column=Column(NUMBER, nullable=False))


class StoredTelling(SQLModel, table=True):
    """One way in which entry `n` has been told. The index was then whole as of `upto`."""

    __tablename__ = "tellings"

    id: int = _number()
    n: int = Field(sa_column=Column(NUMBER, nullable=False))
    upto: int = Field(sa_column=Column(NUMBER, nullable=False))


entries, openings, topics, invites, tellings = (
    SQLModel.metadata.tables[name]
    for name in ("entries", "openings", "topics", "invites", "tellings")
)
texts = table("texts", column("rowid"), column("tokens"))
"""Each telling's tokens, by its id. It has no model, since each database has its own sort."""
