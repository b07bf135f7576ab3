"""What befalls characters: circumstances, conditions and inspiration."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from ledger import events, inputs
from ledger.commands import modifiers
from ledger.commands.characters import active
from ledger.commands.draft import Draft, decide
from ledger.commands.rolling.attempts import no_inspiration
from ledger.errors import Advice, Field, Omit, Refused, Use, uses
from ledger.events import Term, TermKind
from ledger.projections.characters import Character
from ledger.projections.retries import Task
from ledger.reading import fights, names, state
from ledger.reading.history import History
from ledger.requests import Effect
from ledger.rules.rulebook import Rulebook
from ledger.words import changed, key, listed, phrase, pick, pick_word, resembling, starting, within


@decide.register
def add(command: inputs.AddCircumstance, draft: Draft) -> int:
    book, label, effect = (
        state.rulebook(draft.history),
        phrase(command.label, "label"),
        command.effect,
    )
    cast = active(draft, effect.characters) if effect.characters else []
    event = event_of(book, label, effect, cast)
    event = replace(
        event,
        rounds=_rounds(draft, effect.rounds, effect.until),
        until=effect.until or "",
        once=effect.once,
    )
    # What befalls only secret characters is as secret as they are.
    secret = command.secret or (bool(cast) and all(character.secret for character in cast))
    if event.reopens and event.task:
        tried = _tried(draft.history, event)
        # A misspelt task would otherwise go unnoticed until the retry is refused.
        if event.characters and not any(task.state == "locked" for task in tried):
            draft.warn(f"No one named is locked out of '{event.task}'.", "See `retries`.")
        if not secret and _failed_only_in_secret(draft.history, tried):
            draft.warn(
                f"The players did not see '{event.task}' fail, so they are not told of this change."
            )
            secret = True
    return draft.add(event, secret=secret or not all(c.known for c in cast), note=command.note)


def event_of(
    book: Rulebook, label: str, effect: Effect, cast: Sequence[Character]
) -> events.CircumstanceAdded:
    terms = [modifiers.term(text, label) for text in effect.mods]
    edges: tuple[tuple[str, object, TermKind], ...] = (
        ("adv", effect.adv, "advantage"),
        ("dis", effect.dis, "disadvantage"),
        ("expertise", effect.expertise, "expertise"),
    )
    for option, given, kind in edges:
        if given:
            book.allow(option, Field(option))
            terms.append(Term(kind, label))
    if effect.minimum is not None:
        book.allow("minimum", Field("minimum"))
        terms.append(Term("minimum", label, within(effect.minimum, 2, 20, Field("minimum"))))
    if effect.reroll_ones:
        book.allow("reroll_ones", Field("reroll_ones"))
        terms.append(Term("reroll", label))
    return events.CircumstanceAdded(
        label,
        tuple(character.id for character in cast),
        "" if effect.task is None else phrase(effect.task, "task"),
        tuple(_bearing(typed, book) for typed in effect.on),
        tuple(terms),
        effect.reopens,
    )


def _rounds(draft: Draft, rounds: int | None, until: str | None) -> int:
    if rounds is None:
        return 0
    if until:
        raise Refused(
            "Give {rounds} or {until}, not both.", rounds=Omit("rounds"), until=Omit("until")
        )
    now = fights.fight(draft.history)
    if not now or not now.order:
        raise Refused(
            "Rounds are counted in a fight.",
            "Use {initiative} first, or give {until}.",
            initiative=Use("initiative"),
            until=Field("until"),
        )
    return within(rounds, 1, 1000, Field("rounds"))


def _bearing(typed: str, book: Rulebook) -> str:
    if key(typed).endswith(("save", "saves")):
        book.allow("save", "A save")
        ability = key(typed).removesuffix("s").removesuffix("save")
        return f"{book.ability(ability)} saves" if ability else "saves"
    if key(typed) in ("attack", "attacks"):
        book.allow("attack", "An attack")
        return "attacks"
    if key(typed) in ("check", "checks"):
        return "checks"
    first, _, rest = typed.strip().lower().partition(" ")
    if first in ("passive", "passives", "initiative"):
        kind = book.kind(first.removesuffix("s")).name
        return kind if key(rest) in ("", "check", "checks") else f"{kind} {_bearing(rest, book)}"
    ability, skill = book.skill_or_ability(typed)
    return skill.name if skill else ability


def _tried(history: History, change: events.CircumstanceAdded) -> list[Task]:
    """Its task, for each of those whom it is for that has tried it."""
    cast = change.characters or state.roster(history)
    return [task for who in cast if (task := state.task(history, who, change.task))]


def _failed_only_in_secret(history: History, tried: Sequence[Task]) -> bool:
    """Then to reopen it would tell the players what was tried, and that it failed."""
    failures = state.standing_rolls(history, {task.last for task in tried if task.failed})
    return bool(failures) and all(roll.results_secret for roll in failures)


@decide.register
def end(command: inputs.EndCircumstance, draft: Draft) -> int:
    in_force, which = state.in_force(draft.history), command.id_or_label
    by_name: dict[str, list[int]] = {}
    for n, circumstance in in_force.items():
        by_name.setdefault(circumstance.label.lower(), []).append(n)
    typed = str(which).removeprefix("#")
    found = [n for n in in_force if str(n) == typed]
    advice = Advice("See {circumstances}.", **uses("circumstances"))
    found = found or pick(typed, by_name, "circumstance in force", advice)
    if len(found) > 1:
        raise Refused(
            "'{which}' could be {found}.",
            "Give the id.",
            which=which,
            found=listed((f"#{n}" for n in found), "or"),
        )
    return draft.end(found[0], note=command.note)


@decide.register
def add_condition(command: inputs.AddCondition, draft: Draft) -> int:
    known, level = state.rulebook(draft.history).system.conditions, command.level
    condition = _condition(draft, phrase(command.condition, "condition").lower(), known)
    highest = known.get(condition, 100)
    if level is not None and not highest:
        raise Refused(
            "Being {condition} has no levels.",
            "Leave out {level}.",
            condition=condition,
            level=Omit("level"),
        )
    rounds, until = _rounds(draft, command.rounds, command.until), command.until or ""
    if level is None and known.get(condition):
        level = "+1"
    written = []
    for who in active(draft, [command.name]):
        event = events.ConditionAdded(who.id, condition, 0, rounds, until)
        written += _give(draft, who, event, level, highest, command.secret, command.note)
    if not written:
        raise Refused("{why}", "See {character}.", why=draft.warnings[-1], **uses("character"))
    return written[0]


def deepen(draft: Draft, who: Character, name: str, secret: bool, cause: int) -> None:
    """One more level, if there is one."""
    highest = state.rulebook(draft.history).system.conditions[name]
    if all(
        condition.level < highest for condition in who.conditions.values() if condition.name == name
    ):
        _give(
            draft, who, events.ConditionAdded(who.id, name, cause=cause), "+1", highest, secret, ""
        )


def _passes(condition: events.ConditionAdded) -> bool:
    return bool(condition.rounds or condition.until)


def _give(
    draft: Draft,
    who: Character,
    event: events.ConditionAdded,
    level: int | str | None,
    highest: int,
    secret: bool,
    note: str,
) -> list[int]:
    secret, timed = secret or who.secret, _passes(event)
    held = {
        n: condition
        for n, condition in who.conditions.items()
        if condition.name == event.name and not condition.at_zero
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
    if any(other.level == event.level and not _passes(other) for other in alike.values()):
        draft.warn(f"{who.name} already has that condition.")
        return []
    # What lasts is still there when a passing level is over.
    for n in (n for n, other in alike.items() if not timed or _passes(other)):
        draft.end(n, who.id, event.cause)
    written = draft.add(event, secret=secret, note=note)
    # The players count from the level that they know. A secret one goes up too.
    for n in held.keys() - alike.keys() if level == "+1" and not secret and not timed else ():
        draft.end(n, who.id, event.cause)
        draft.add(replace(event, level=min(held[n].level + 1, highest)), secret=True)
    return [written]


def _condition(draft: Draft, typed: str, known: Mapping[str, int]) -> str:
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
        draft.end(n, ending.character, note=command.note)
        if (
            levels is not None
            and (left := ending.level - within(levels, 1, 100, Field("levels"))) > 0
        ):
            lesser = events.ConditionAdded(ending.character, ending.name, left)
            draft.add(lesser, secret=n in draft.history.secrets)
    return draft.entries[0].n


@decide.register
def grant_inspiration(command: inputs.GrantInspiration, draft: Draft) -> int:
    state.rulebook(draft.history).allow("inspiration", "Inspiration")
    cast = active(draft, [command.name])
    lacking = [
        (events.InspirationGranted(character.id), character.secret)
        for character in cast
        if not character.inspiration
    ]
    if not lacking:
        raise Refused(
            "{name} already has inspiration.", "It must be spent first.", name=cast[0].name
        )
    return draft.add_all(lacking, command.note)


@decide.register
def spend_inspiration(command: inputs.SpendInspiration, draft: Draft) -> int:
    who = names.one(draft.history, command.name)
    if not who.inspiration:
        raise no_inspiration(who)
    return draft.end(who.inspiration, who.id, note=command.note)
