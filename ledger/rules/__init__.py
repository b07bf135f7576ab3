"""The rule systems. They are pure: dice and state are passed in."""

from ledger.errors import Refused
from ledger.rules import a5e, target21
from ledger.rules.system import RuleSystem

# A corrected system is listed after its older versions, which stay to judge the calls naming them.
_ALL = (a5e.SYSTEM, target21.SYSTEM)

SYSTEMS = {system.name: system for system in _ALL}
_BY_NAME_OR_ID = SYSTEMS | {system.id: system for system in _ALL}


def system(name: str) -> RuleSystem:
    """The newest version of "a5e", or the very one of "a5e/1"."""
    if name not in _BY_NAME_OR_ID:
        raise Refused(f"This version does not know the rules '{name}'. Upgrade campaign-ledger.")
    return _BY_NAME_OR_ID[name]
