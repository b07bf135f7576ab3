"""From the names and skills that were typed to who rolls, and with what."""

import re
from collections.abc import Sequence

from ledger.commands import characters
from ledger.commands.draft import Draft
from ledger.commands.rolling.attempts import Way
from ledger.errors import Field, Refused
from ledger.events import CharacterAdded
from ledger.kinds import Kind
from ledger.projections import characters as sheets
from ledger.projections.characters import Character
from ledger.reading import names, state
from ledger.requests import Options
from ledger.rules.rulebook import Rulebook
from ledger.words import MAX_BONUS, phrase, pick_word, signs, starting, when, within

_WITH_BONUS = re.compile(r"(.*\S)\s+([-+][0-9]{1,9})")


def ways(
    draft: Draft,
    book: Rulebook,
    kind: Kind,
    parties: Sequence[tuple[str, str | None]],
    options: Options,
) -> list[Way]:
    found: dict[int, Way] = {}
    for name, using in parties:
        cast, bonus = _cast(draft, book, name, options.secret)
        if not using and kind.against == "order":
            using = kind.usually
        if not using and not found and kind.needs_using:
            raise Refused(
                "Say which skill or ability {name} uses.",
                when(kind.against in ("rivals", "order"), "Write it like {name}:{one}."),
                name=name, one=next(iter([*book.abilities.values(), *book.skills]), "SKILL"),
            )  # fmt: skip
        for who in cast:
            if kind.against == "rivals" and who.id in found:
                raise Refused(
                    "{name} is in the contest twice.", "Name each person once.", name=who.name
                )
            if using:
                way = _using(draft, book, kind, who, using, options)
            elif not found:
                way = Way(who, "")
            else:  # They go about it as the first does.
                first = next(iter(found.values()))
                way = Way(who, first.ability, None if book.system.defended else first.skill)
            found[who.id] = way._replace(bonus=bonus)
    if not found:
        raise Refused("Name at least one character.")
    return list(found.values())


def _using(
    draft: Draft, book: Rulebook, kind: Kind, who: Character, typed: str, options: Options
) -> Way:
    ability = book.ability(options.ability) if options.ability else ""
    if kind.uses == "save":
        return Way(who, book.ability(typed))
    tools = characters.as_known(draft, who).names("tool") if book.system.has("tool") else []
    if starting(typed, tools) and not starting(typed, [*book.skills, *book.abilities]):
        tool = pick_word(typed, tools, "tool")
        if not ability:
            raise Refused(
                "A tool goes with any ability.", "Say which {tool} take here, as in {ability}.",
                tool=tool, ability=Field("ability", "dex"),
            )  # fmt: skip
        return Way(who, ability, tool=tool)
    usual, skill = _knowing(draft, book, who, typed).skill_or_ability(typed)
    return Way(who, ability or usual, skill)


def _knowing(draft: Draft, book: Rulebook, who: Character, typed: str) -> Rulebook:
    """With the skills on their own sheet, or if that is not enough, on anyone's."""
    if not book.system.formulas:
        return book
    book = book.with_skills_of([characters.as_known(draft, who)])
    if starting(typed, [*book.skills, *book.abilities]):
        return book
    return state.rulebook_with_every_skill(draft.history.public() if draft.seat else draft.history)


def _cast(draft: Draft, book: Rulebook, typed: str, secret: bool) -> tuple[list[Character], int]:
    """As in "Halla +4", a bonus makes up an NPC on the spot, whose sheet is blank."""
    improvised = _WITH_BONUS.fullmatch(signs(typed).strip())
    if not improvised or names.named(draft.history, typed):
        return characters.active(draft, [typed]), 0
    name = phrase(typed.rsplit(maxsplit=1)[0], "name")
    bonus = within(int(improvised[2]), -MAX_BONUS, MAX_BONUS, "A bonus")
    blank = characters.with_defaults({}, book)
    if who := names.named(draft.history, name):
        if who.traits != blank or not who.npc or not who.whole:
            raise Refused(
                "{name} has a sheet.", "To add to it, use {mods}.",
                name=who.name, mods=Field("mods", f"{who.name}={bonus:+}"),
            )  # fmt: skip
        return characters.active(draft, [name]), bonus
    characters.check_free(draft, name)
    draft.add(CharacterAdded(name, tuple(blank.values()), npc=True), secret=secret)
    return list(sheets.characters(draft.entries[-1:]).values()), bonus
