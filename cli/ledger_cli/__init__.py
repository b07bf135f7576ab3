"""The `campaign` command: click commands and terminal rendering, with no rules and no SQL."""
