"""The campaign, its settings, skills, sessions and notes."""

import secrets
from collections.abc import Mapping

from ledger import events, rules
from ledger.commands.draft import Draft
from ledger.errors import Refused
from ledger.projections.setup import Setup
from ledger.reading import state
from ledger.rules.rulebook import Rulebook
from ledger.words import MAX_BONUS, key, phrase, pick_word, within

# `--on` and `NAME:SKILL` give these words and signs a meaning of their own.
_RESERVED = ("checks", "saves")


def start(draft: Draft, name: str, system: str, settings: Mapping[str, str], note: str) -> int:
    system = pick_word(system, rules.SYSTEMS, "rule system")
    chosen = Rulebook.of(Setup(rules=system)).checked(settings)
    name = phrase(name, "campaign's name")
    event = events.CampaignStarted(secrets.token_hex(8), events.FORMAT, name, system, chosen)
    return draft.add(event, note=note)


def change_settings(draft: Draft, settings: Mapping[str, str], note: str) -> int:
    if not settings:
        raise Refused("Name a setting to change, as in retry-lock=off.")
    chosen = state.rulebook(draft.history).checked(settings)
    return draft.add(events.SettingsChanged(chosen), note=note)


def add_skill(
    draft: Draft, name: str, ability: str, modifier: int, category: str | None, note: str
) -> int:
    book, name = state.rulebook(draft.history), phrase(name, "skill's name")
    if key(name) in map(key, [*book.skills, *book.abilities, *_RESERVED]):
        raise Refused(f"'{name}' already names a skill or an ability. Choose another name.")
    if not set(name).isdisjoint(":=,"):
        raise Refused("A skill's name cannot hold a colon, an = or a comma. Choose another name.")
    if within(modifier, -MAX_BONUS, MAX_BONUS, "A modifier"):
        book.allow("modifier", "A skill's own modifier")
    if category:
        book.allow("category", "A critical table")
    table = book.critical_table(category) if category else ""
    return draft.add(events.SkillAdded(name, book.ability(ability), modifier, table), note=note)


def start_session(draft: Draft, title: str, note: str) -> int:
    if running := state.current_session(draft.history):
        draft.add(events.SessionEnded(running))
        draft.warnings.append(f"Session {running} was still open, and has been ended.")
    title = phrase(title, "title") if title.strip() else ""
    return draft.add(events.SessionStarted(state.last_session(draft.history) + 1, title), note=note)


def end_session(draft: Draft, note: str) -> int:
    if not (running := state.current_session(draft.history)):
        raise Refused("No session is open. Begin one with `session start`.")
    return draft.add(events.SessionEnded(running), note=note)


def add_note(draft: Draft, text: str, public: bool) -> int:
    phrase(text, "note")
    return draft.add(events.Noted(text.strip()), secret=not public)
