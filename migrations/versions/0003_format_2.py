"""Format 2. Entries are as they were; this makes 1.0 refuse the ledger by name."""

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    pass
