"""Telling everything that is not a roll."""

from collections.abc import Iterable

from ledger import events
from ledger.events import Entry, Trait
from ledger.reports import sums
from ledger.reports.page import Page
from ledger.reports.rolls import DOT, Telling
from ledger.words import counted, listed, when

_SETTLED = {"upheld": "it stands", "voided": "it is voided", "overruled": "it is overruled"}

_REDONE = {
    "new": " rerolls, keeping the new",
    "best": " rerolls, keeping the best",
    "lower": " rerolls the lower d20",
    "higher": " rerolls the higher d20",
    "mistyped": "'s dice were mistyped",
}


def trait_text(trait: Trait) -> str:
    kind, name, value = trait.kind, trait.name, trait.value
    match kind:
        case "level" | "cr":
            return f"{'CR' if kind == 'cr' else kind} {value or ''}".strip()
        case "ac":
            return f"AC {value or ''}".strip()
        case "hp":
            return f"{value or ''} hit points".strip()
        case "attack" | "roll":
            return f"{name} {value or ''}".strip()
        case "resist" | "immune" | "vulnerable":
            return f"{kind.replace('resist', 'resistant')} to {name}"
        case "score":
            return f"{name} {value}"
        case "skill" | "save":
            return name + when(kind == "save", " save") + ("" if value is None else f" {value:+}")
        case "expertise-die" | "expertise-cap":
            return f"{name} {kind.replace('-', ' ')}" + when(value, f" d{value}")
        case "specialty":
            return f"{name.replace(':', ' (', 1)})"
        case "double":
            return f"{name} doubled"
    return name or kind


def condition_text(condition: events.ConditionAdded) -> str:
    return f"{condition.name} {condition.level}" if condition.level else condition.name


def circumstance_text(event: events.CircumstanceAdded, names: Iterable[str]) -> str:
    text = f"“{event.label}” for {listed(names) or 'everyone'}"
    text += when(event.task, f" at “{event.task}”") + when(event.on, f" on {listed(event.on)}")
    effects = [
        (sums.amount(term) or term.kind.replace("reroll", "1s rerolled"))
        + when(term.label != event.label, f" {term.label}")
        for term in event.terms
    ]
    if event.reopens:
        effects.append("a meaningful change")
    return text + when(effects, f": {', '.join(effects)}")


def settings_text(settings: dict[str, str]) -> str:
    return ", ".join(f"{name}={value}" for name, value in settings.items())


def lines(page: Page, entry: Entry) -> list[str]:
    match event := entry.event:
        case events.Noted() if page.withdrawn(entry):
            return ["Note: (withdrawn)"]
        case events.Revealed() if target := page.entries.get(event.target):
            then = page.at(target.n)
            if roll := page.rolls.get(target.n):
                telling = Telling.of(then, roll)
                return [_line(page, entry), *telling.lines(telling.participants())]
            return [_line(page, entry), *lines(then, target)]
        case events.Noted():
            # A mark on every line, so that no note can pass for a roll.
            first, *rest = event.text.splitlines() or [""]
            return [
                f"Note: {when(event.to, f'(to {page.name(event.to)}) ')}{first}",
                *(f"> {line}" for line in rest),
            ]
        case events.Amended():
            return _amendment(page, entry.n, event)
    return [_line(page, entry)]


def _line(page: Page, entry: Entry) -> str:
    name = page.name
    match event := entry.event:
        case events.CampaignStarted():
            rules = ", ".join(filter(None, [f"{event.rules} rules", settings_text(event.settings)]))
            return f"“{event.name}” begins ({rules})"
        case events.SettingsChanged():
            return f"Settings: {settings_text(event.settings)}"
        case events.SkillAdded():
            about = [event.ability, event.modifier and f"{event.modifier:+}", event.category]
            about.append(when(event.innate, "innate"))
            return f"Skill: {event.name} ({', '.join(map(str, filter(None, about)))})"
        case events.CharacterAdded():
            # Scores of 10 are the default, and would bury the rest.
            notable = (t for t in event.traits if (t.kind, t.value) != ("score", 10))
            joins = "is added as an NPC" if event.npc else "joins the party"
            return (
                f"{name(entry.n) if entry.n in page.names else event.name} {joins}: "
                f"{', '.join(map(trait_text, notable))}"
            )
        case events.CharacterIntroduced():
            return f"{name(event.character)} appears"
        case events.CharacterRenamed():
            return f"{event.was} is now called {event.name}"
        case events.CharacterRetired():
            return f"{name(event.character)} retires"
        case events.SheetChanged():
            changes = [*map(trait_text, event.traits)]
            changes += [f"no longer {trait_text(trait)}" for trait in event.removed]
            return f"{name(event.character)}'s sheet: {', '.join(changes)}"
        case events.ConditionAdded():
            return f"{name(event.character)}'s condition: {condition_text(event)}"
        case events.InspirationGranted():
            return f"{name(event.character)} gains inspiration"
        case events.CircumstanceAdded():
            return f"Circumstance {circumstance_text(event, map(name, event.characters))}"
        case events.Ended():
            return f"Ends {mention(page, event.target)}" + when(
                event.cause, f", spent on #{event.cause}"
            )
        case events.SessionStarted():
            return f"Session {event.number} begins" + when(event.title, f": {event.title}")
        case events.SessionEnded():
            return f"Session {event.number} ends"
        case events.Overruled():
            whose = f" for {name(event.character)}" if event.character else ""
            word = f"{name(event.winner)} wins" if event.winner else event.outcome or "a tie"
            return f"Overrules #{event.call} as {word}{whose}: {event.why}"
        case events.Voided():
            more = (
                f" and {counted(len(event.targets) + event.rest - 1, 'more entry', 'more entries')}"
            )
            what = mention(page, event.targets[0]) if event.targets else "nothing"
            # An amendment's own dice and resolution are not worth a mention.
            whole = event.targets and page.entries.get(event.targets[0])
            amended = whole and isinstance(whole.event, events.Amended)
            what += when(len(event.targets) > 1 and not amended, more)
            return f"{'Undoes' if event.undo else 'Voids'} {what}: {event.why}"
        case events.Revealed():
            return f"Reveals {mention(page, event.target)}"
        case events.DisputeOpened():
            return f"{event.raised_by} disputes {mention(page, event.target)}: {event.why}"
        case events.DisputeSettled():
            decided = _SETTLED[event.decision]
            return (
                f"Dispute #{event.dispute} about #{event.target} is settled, {decided}: {event.why}"
            )
    return f"Part of a roll ({events.type_of(event)})"


def mention(page: Page, n: int) -> str:
    """Enough to know an entry by. A note is never quoted, since it may have been voided."""
    entry = page.entries.get(n)
    if entry is None:
        return f"#{n}"
    match event := entry.event:
        case events.Called():
            what = f"{listed(page.name(a.character) for a in event.attempts)}'s {event.kind}"
            what += when(event.task, f", “{event.task}”")
        case events.CircumstanceAdded():
            what = f"“{event.label}”"
        case events.RollImported():
            what = f"a roll imported from {event.source}"
        case events.CharacterAdded():
            what = event.name
        case events.SheetChanged() | events.ConditionAdded() | events.InspirationGranted():
            what = _line(page, entry)
        case _:
            what = events.type_of(event).replace("-", " ")
    return f"#{n} ({what})"


def _amendment(page: Page, n: int, event: events.Amended) -> list[str]:
    roll = page.rolls.get(event.call)
    how = "".join(f"{DOT}{page.name(who)}{_REDONE[redo]}" for who, redo in event.rerolls.items())
    for index, version in enumerate(roll.versions if roll else ()):
        if roll and version.n == n:
            telling = Telling.of(page, roll, index)
            return [f"Amends #{event.call}{how}", *telling.lines(telling.participants())]
    return [f"Amends #{event.call}{how}"]
