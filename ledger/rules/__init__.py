"""The rule systems. They are pure: dice and state are passed in."""

from ledger.errors import Refused
from ledger.kinds import EVERYWHERE, KINDS
from ledger.rules import a5e, target21
from ledger.rules.system import RuleSystem

SYSTEMS: dict[str, RuleSystem] = {}
"""The newest version of each, by name."""
VERSIONS: dict[str, RuleSystem] = {}
"""Every version, by id. The older ones stay, to judge the calls that name them."""


def register(*versions: RuleSystem) -> None:
    """Oldest first."""
    for version in versions:
        SYSTEMS[version.name] = VERSIONS[version.id] = version
        KINDS.update((kind.name, kind) for kind in (*EVERYWHERE, *version.kinds))


def system(name: str) -> RuleSystem:
    """The newest version of "a5e", or the very one of "a5e/1"."""
    if found := VERSIONS.get(name) or SYSTEMS.get(name):
        return found
    raise Refused(f"This version does not know the rules '{name}'. Upgrade campaign-ledger.")


register(a5e.SYSTEM, target21.SYSTEM)
