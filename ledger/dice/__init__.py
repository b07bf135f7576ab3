"""Dice notation, where faces come from, and exact odds."""
