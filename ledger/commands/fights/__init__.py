"""Attacks, hit points, turns and rests."""
