"""What a table does: read, decide, and draft the events to append."""
