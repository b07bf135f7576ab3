"""Runs on the ledger's own connection, or for developers on `alembic -x db=PATH`."""

from alembic import context
from sqlalchemy import Connection

from ledger.store.database import Database
from ledger.store.tables import entries, texts


def migrate(connection: Connection) -> None:
    context.configure(
        connection=connection,
        target_metadata=entries.metadata,
        # The text index has no model, and SQLite keeps it in several tables of its own.
        include_name=lambda name, kind, _: kind != "table" or not str(name).startswith(texts.name),
    )
    context.run_migrations()


if "connection" in context.config.attributes:
    migrate(context.config.attributes["connection"])
else:
    database = Database(context.get_x_argument(as_dictionary=True)["db"])
    with database.transaction():
        migrate(database.connection)
