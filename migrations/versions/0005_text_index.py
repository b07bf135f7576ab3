"""The text index. It starts empty, and is filled when it is first searched."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    number = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
    op.create_table(
        "tellings",
        sa.Column("id", number, primary_key=True, autoincrement=False),
        sa.Column("n", number, nullable=False),
        sa.Column("upto", number, nullable=False),
        if_not_exists=True,
    )
    if op.get_bind().dialect.name == "postgresql":
        op.execute(
            "CREATE TABLE IF NOT EXISTS texts (rowid bigint PRIMARY KEY, tokens tsvector NOT NULL)"
        )
        # Each search reads through the list of pending rows, so it is kept short.
        op.execute(
            "CREATE INDEX IF NOT EXISTS tokens ON texts USING gin (tokens) "
            "WITH (gin_pending_list_limit = 256)"
        )
    else:
        op.execute(
            "CREATE VIRTUAL TABLE IF NOT EXISTS texts USING fts5"
            "(tokens, content='', detail=none, columnsize=0, tokenize=ascii)"
        )
