"""Backups that make themselves: where they go, making and thinning them, and bringing one back."""
