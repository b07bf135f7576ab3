"""Using a power, in one's own time or in answer to a roll."""
