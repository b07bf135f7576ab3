"""Format 3. Entries are as they were; this makes 2.0 refuse the ledger by name."""

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    pass
