"""Foundry VTT: chat messages and actors."""
