"""Calling for a roll, answering it and amending it."""
