"""The click commands. Each module adds its own to the `campaign` group."""
