"""The record of a tabletop campaign that everyone at the table can trust.

Whatever is not in `__all__` is private. Names load on first use, so that `--help` stays quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ledger.archives import verify_archive
    from ledger.campaign import Campaign
    from ledger.errors import Refused
    from ledger.reports.items import Item, RollItem
    from ledger.requests import Amendment, Answer, Effect, LogFilter, Options, Sheet

__all__ = [
    "Amendment", "Answer", "Campaign", "Effect", "Item", "LogFilter", "Options", "Refused",
    "RollItem", "Sheet", "verify_archive",
]  # fmt: skip

_HOMES = {
    "Campaign": "campaign",
    "Item": "reports.items",
    "Refused": "errors",
    "RollItem": "reports.items",
    "verify_archive": "archives",
}

if not TYPE_CHECKING:

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module 'ledger' has no attribute '{name}'")
        return getattr(import_module(f"ledger.{_HOMES.get(name, 'requests')}"), name)
