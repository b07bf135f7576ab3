"""The campaign's name, settings and own skills."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from ledger.events import CampaignStarted, Entry, SettingsChanged, SkillAdded, of_kinds


@dataclass(frozen=True)
class Skill:
    name: str
    ability: str
    category: str | None = None
    modifier: int = 0
    id: int | None = None
    innate: bool = False


@dataclass
class Setup:
    id: str = ""
    name: str = ""
    rules: str = ""
    settings: dict[str, str] = field(default_factory=dict)
    skills: dict[str, Skill] = field(default_factory=dict)


def setup(entries: Iterable[Entry]) -> Setup:
    state = Setup()
    for entry in of_kinds(entries, CampaignStarted, SettingsChanged, SkillAdded):
        match event := entry.event:
            case CampaignStarted() if entry.n == 1:
                state = Setup(event.id, event.name, event.rules, dict(event.settings))
            case SettingsChanged():
                state.settings.update(event.settings)
            case SkillAdded():
                state.skills[event.name] = Skill(
                    event.name,
                    event.ability,
                    event.category or None,
                    event.modifier,
                    entry.n,
                    event.innate,
                )
    return state
