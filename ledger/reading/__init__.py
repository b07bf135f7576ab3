"""Reading a ledger by topic, as one viewer, as of one moment."""
