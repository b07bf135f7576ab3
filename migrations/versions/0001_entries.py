"""Entries and openings, both append-only, and the topic index."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

REFUSAL = "the ledger is append-only"


def number() -> sa.Column[int]:
    kind = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
    return sa.Column("n", kind, primary_key=True, autoincrement=False)


def upgrade() -> None:
    guarded = {"entries": ("entry", "hash"), "openings": ("salt", "event")}
    for table, names in guarded.items():
        columns = [sa.Column(name, sa.LargeBinary(), nullable=False) for name in names]
        op.create_table(table, number(), *columns)
    topic = sa.String().with_variant(sa.String(collation="C"), "postgresql")
    op.create_table(
        "topics", sa.Column("topic", topic, primary_key=True), number(), sqlite_with_rowid=False
    )

    if op.get_bind().dialect.name == "postgresql":
        op.execute(
            "CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql "
            f"AS $$ BEGIN RAISE EXCEPTION '{REFUSAL}'; END $$"
        )
        for table in guarded:
            op.execute(
                f"CREATE TRIGGER {table}_append_only BEFORE UPDATE OR DELETE OR TRUNCATE "
                f"ON {table} FOR EACH STATEMENT EXECUTE FUNCTION refuse_change()"
            )
        return

    refuse = f"BEGIN SELECT RAISE(ABORT, '{REFUSAL}'); END"
    for table in guarded:
        op.execute(f"CREATE TRIGGER {table}_no_update BEFORE UPDATE ON {table} {refuse}")
        op.execute(f"CREATE TRIGGER {table}_no_delete BEFORE DELETE ON {table} {refuse}")
        # INSERT OR REPLACE deletes a row without firing the delete trigger.
        op.execute(
            f"CREATE TRIGGER {table}_no_replace BEFORE INSERT ON {table} "
            f"WHEN EXISTS (SELECT 1 FROM {table} WHERE n = NEW.n) {refuse}"
        )
