"""Giving and ending conditions."""

from collections.abc import Collection

from msgspec.structs import replace

from ledger import events, inputs, topics
from ledger.commands import striking
from ledger.commands.characters import active
from ledger.commands.draft import Draft, decide
from ledger.commands.effects import lasting
from ledger.commands.rolling.calls import introduce
from ledger.errors import Advice, Field, Omit, Refused, uses
from ledger.projections.characters import Character
from ledger.reading import names, state
from ledger.rules.rulebook import Rulebook
from ledger.words import changed, key, phrase, pick, pick_word, resembling, starting, within


@decide.register
def add_condition(command: inputs.AddCondition, draft: Draft) -> int:
    known, level = state.rulebook(draft.history).conditions, command.level
    condition = _condition(draft, phrase(command.condition, "condition").lower(), known)
    highest = known[condition].levels if condition in known else 100
    if level is not None and not highest:
        raise Refused(
            "Being {condition} has no levels.",
            "Leave out {level}.",
            condition=condition,
            level=Omit("level"),
        )
    how_long = lasting.span(draft, command.rounds, command.until)
    cast = active(draft, [command.name])
    if level is None and condition in known and highest:
        level = "+1"
    secrets = {who.id: lasting.is_secret([who], command.secret, command.shown) for who in cast}
    introduce(draft, cast if command.shown else ())
    held = lasting.concentrate(
        draft, command.concentration, condition, how_long,
        secret=command.secret, unfelt=all(secrets.values()),
    )  # fmt: skip
    written = []
    for who in cast:
        event = how_long.given_to(events.ConditionAdded(who.id, condition, concentration=held))
        written += _give(
            draft, who, event, level, highest, secret=secrets[who.id], note=command.note
        )
    if not written:
        raise Refused("{why}", "See {character}.", why=draft.warnings[-1], **uses("character"))
    return written[0]


def inflict(draft: Draft, who: Character, event: events.ConditionAdded, secret: bool) -> None:
    """One of the rules' own. If it has levels that is one more, where there is one."""
    known = state.rulebook(draft.history).conditions.get(event.name)
    highest = known.levels if known else 0
    held = (condition for condition in who.conditions.values() if condition.name == event.name)
    if not highest or all(condition.level < highest for condition in held):
        _give(draft, who, event, "+1" if highest else None, highest, secret=secret)


def record(
    draft: Draft, who: Character, event: events.ConditionAdded, secret: bool, note: str = ""
) -> int:
    """With what it does to hit points, and any other condition that it brings."""
    book = state.rulebook(draft.history)
    n = draft.add(_with_its_toll(book, event), secret=secret, note=note)
    held = {condition.name for condition in who.conditions.values()}
    for effect in book.condition(event.name, event.level):
        # Each fall has its own, so that either can be voided. A further level brings nothing new.
        if effect.does == "becomes" and not (event.level and effect.label in held):
            brought = events.ConditionAdded(who.id, effect.label, until=effect.until, follows=n)
            draft.add(_with_its_toll(book, brought), secret=secret)
    return n


def _with_its_toll(book: Rulebook, event: events.ConditionAdded) -> events.ConditionAdded:
    return replace(event, effects=book.on_health(event.name, event.level))


def lessen(draft: Draft, n: int, held: events.ConditionAdded, levels: int, note: str = "") -> None:
    draft.end(n, held.character, note=note)
    if held.level > levels:
        lesser = events.ConditionAdded(held.character, held.name, held.level - levels)
        book = state.rulebook(draft.history)
        draft.add(_with_its_toll(book, lesser), secret=n in draft.history.secrets)


def keep_what_they_brought_in_step(draft: Draft) -> None:
    """Whoever was never unconscious never fell prone."""
    if not draft.corrects:
        return
    for who in topics.numbers(topics.CHARACTERS, draft.touched):
        seen = draft.history.read(topics.character(who))
        for entry in seen.entries.values():
            if isinstance(entry.event, events.ConditionAdded) and (cause := entry.event.follows):
                why = f"#{cause} {'no longer counts' if cause in seen.voids else 'counts again'}"
                striking.follow_suit(draft, seen, [entry], cause not in seen.voids, why)


def _passes(condition: events.ConditionAdded) -> bool:
    return bool(condition.rounds or condition.until or condition.concentration)


def _stands_alone(condition: events.ConditionAdded) -> bool:
    """What one caster keeps up neither replaces what another does, nor is replaced by it."""
    return not condition.level and bool(
        condition.concentration or ((condition.power or condition.follows) and _passes(condition))
    )


def _give(
    draft: Draft,
    who: Character,
    event: events.ConditionAdded,
    level: int | str | None,
    highest: int,
    *,
    secret: bool,
    note: str = "",
) -> list[int]:
    """In place of what they have of it. Returns its entry, or none if they had it already."""
    timed = _passes(event)
    held = {
        n: condition
        for n, condition in who.conditions.items()
        if condition.name == event.name and not condition.at_zero and not _stands_alone(condition)
    }
    alike = {
        n: condition for n, condition in held.items() if (n in draft.history.secrets) == secret
    }
    if level is not None:
        so_far = max(
            (condition.level for condition in (held if secret else alike).values()), default=0
        )
        new = within(changed(level, so_far, Field("level")), 1, highest, f"{event.name}'s level")
        event = replace(event, level=new)
    if _stands_alone(event):
        return [record(draft, who, event, secret, note)]
    if any(other.level == event.level and not _passes(other) for other in alike.values()):
        draft.warn(f"{who.name} already has that condition.")
        return []
    # What lasts is still there when a passing level is over.
    for n in (n for n, other in alike.items() if not timed or _passes(other)):
        draft.end(n, who.id, event.cause)
    written = record(draft, who, event, secret, note)
    # The players count from the level that they know. A secret one goes up too.
    if level == "+1" and not secret and not timed:
        for n in held.keys() - alike.keys():
            draft.end(n, who.id, event.cause)
            record(draft, who, replace(event, level=min(held[n].level + 1, highest)), secret=True)
    return [written]


def _condition(draft: Draft, typed: str, known: Collection[str]) -> str:
    if starting(typed, known) or resembling(typed, known, 0.8):
        return pick_word(typed, known, "condition")
    draft.warn(f"'{typed}' changes no roll by itself. A circumstance can.")
    return typed


@decide.register
def end_condition(command: inputs.EndCondition, draft: Draft) -> int:
    name, levels = command.name, command.levels
    held: dict[str, list[tuple[int, events.ConditionAdded]]] = {}
    for character in names.several(draft.history, [name]):
        for n, condition in character.conditions.items():
            held.setdefault(condition.name, []).append((n, condition))
    if held and key(command.condition) == "all":
        held["all"] = [pair for some in held.values() for pair in some]
    advice = Advice("See {character}.", **uses("character"))
    for n, ending in pick(command.condition, held, f"condition on {name} called", advice):
        fewer = ending.level if levels is None else within(levels, 1, 100, Field("levels"))
        lessen(draft, n, ending, fewer, command.note)
    return draft.entries[0].n
