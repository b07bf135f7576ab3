"""The rule systems. They are pure: dice and state are passed in."""

from ledger import kinds
from ledger.errors import Refused
from ledger.projections.health import Dying
from ledger.rules import a5e, first_version, target21
from ledger.rules.system import RuleSystem

SYSTEMS: dict[str, RuleSystem] = {}
"""The newest version of each, by name."""
VERSIONS: dict[str, RuleSystem] = {}
"""Every version, by id. The older ones stay, to judge the calls that name them."""


def register(*versions: RuleSystem) -> None:
    """Oldest first."""
    for version in versions:
        SYSTEMS[version.name] = VERSIONS[version.id] = version
        kinds.BY_RULES[version.id] = version.all_kinds


def system(name: str) -> RuleSystem:
    """The newest version of "a5e", or the very one of "a5e/1"."""
    if found := VERSIONS.get(name) or SYSTEMS.get(name):
        return found
    raise Refused(
        "This version does not know the rules '{name}'.", "Upgrade campaign-ledger.", name=name
    )


def dying_under(name: str) -> Dying:
    """Before format 3, what changed hit points named no rules."""
    return system(name).fights.dying if name else first_version.FIGHTS.dying


register(first_version.of(a5e.SYSTEM), a5e.SYSTEM)
register(first_version.of(target21.SYSTEM), target21.SYSTEM)
