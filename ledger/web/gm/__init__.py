"""The GM's console. It builds commands, and has no rule of its own."""
