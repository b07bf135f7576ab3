"""Posting to a Discord channel. Only ever the players' view."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Posted:
    session: int | None
    messages: int
    receipt: str
