"""What befalls characters: circumstances, conditions and inspiration."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from ledger import events, inputs
from ledger.commands import modifiers
from ledger.commands.characters import active
from ledger.commands.draft import Draft, decide
from ledger.errors import Field, Omit, Refused
from ledger.events import NOBODY, Term
from ledger.projections.characters import Character
from ledger.reading import names, state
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
    if event.reopens:
        _warn_if_nothing_reopens(draft, event)
    # What befalls only secret characters is as secret as they are.
    secret = command.secret or (bool(cast) and all(character.secret for character in cast))
    return draft.add(event, secret=secret or not all(c.known for c in cast), note=command.note)


def event_of(
    book: Rulebook, label: str, effect: Effect, cast: Sequence[Character]
) -> events.CircumstanceAdded:
    terms = [modifiers.term(text, label) for text in effect.mods]
    for option, term in (
        ("adv", Term("advantage", label)),
        ("dis", Term("disadvantage", label)),
        ("expertise", Term("expertise", label)),
    ):
        if getattr(effect, option):
            book.allow(option, Field(option))
            terms.append(term)
    if effect.minimum is not None:
        terms.append(Term("minimum", label, within(effect.minimum, 2, 20, Field("minimum"))))
    if effect.reroll_ones:
        terms.append(Term("reroll", label))
    return events.CircumstanceAdded(
        label,
        tuple(character.id for character in cast),
        "" if effect.task is None else phrase(effect.task, "task"),
        tuple(_bearing(typed, book) for typed in effect.on),
        tuple(terms),
        effect.reopens,
    )


def _bearing(typed: str, book: Rulebook) -> str:
    if key(typed).endswith(("save", "saves")):
        book.allow("save", "A save")
        ability = key(typed).removesuffix("s").removesuffix("save")
        return f"{book.ability(ability)} saves" if ability else "saves"
    if key(typed) in ("check", "checks"):
        return "checks"
    first, _, rest = typed.strip().lower().partition(" ")
    if first in ("passive", "passives", "initiative"):
        kind = book.kind(first.removesuffix("s")).name
        return kind if key(rest) in ("", "check", "checks") else f"{kind} {_bearing(rest, book)}"
    ability, skill = book.skill_or_ability(typed)
    return skill.name if skill else ability


def _warn_if_nothing_reopens(draft: Draft, change: events.CircumstanceAdded) -> None:
    """A misspelt task would otherwise go unnoticed until the retry is refused."""
    if change.task and change.characters:
        tasks = (state.task(draft.history, who, change.task) for who in change.characters)
        if not any(task and task.state == "locked" for task in tasks):
            draft.warnings.append(f"No one named is locked out of '{change.task}'. See `retries`.")


@decide.register
def end(command: inputs.EndCircumstance, draft: Draft) -> int:
    in_force, which = state.in_force(draft.history), command.id_or_label
    by_name: dict[str, list[int]] = {}
    for n, circumstance in in_force.items():
        by_name.setdefault(circumstance.label.lower(), []).append(n)
    typed = str(which).removeprefix("#")
    found = [n for n in in_force if str(n) == typed]
    found = found or pick(typed, by_name, "circumstance in force", "See `circumstance list`.")
    if len(found) > 1:
        raise Refused(f"'{which}' could be {listed((f'#{n}' for n in found), 'or')}. Give the id.")
    return _end(draft, found[0], NOBODY, command.note)


def _end(draft: Draft, n: int, character: int, note: str = "") -> int:
    return draft.add(events.Ended(n, character), secret=n in draft.history.secrets, note=note)


@decide.register
def add_condition(command: inputs.AddCondition, draft: Draft) -> int:
    known, level = state.rulebook(draft.history).system.conditions, command.level
    condition = _condition(draft, phrase(command.condition, "condition").lower(), known)
    highest = known.get(condition, 100)
    if level is not None and not highest:
        raise Refused(
            "Being {it} has no levels.", "Leave out {level}.", it=condition, level=Omit("level")
        )
    written = []
    for character in active(draft, [command.name]):
        sealed = command.secret or character.secret
        held = {n: it.level for n, it in character.conditions.items() if it.name == condition}
        replaced = [n for n in held if (n in draft.history.secrets) == sealed]
        so_far = max((held[n] for n in (held if sealed else replaced)), default=0)
        new = 0
        if level is not None or known.get(condition):
            new = within(
                changed("+1" if level is None else level, so_far, Field("level")),
                1,
                highest,
                f"{condition}'s level",
            )
        if any(held[n] == new for n in replaced):
            draft.warnings.append(f"{character.name} already has that condition.")
            continue
        for n in replaced:
            _end(draft, n, character.id)
        event = events.ConditionAdded(character.id, condition, new)
        written.append(draft.add(event, secret=sealed, note=command.note))
        # The players count from the level that they know. A secret one goes up too.
        for n in (held.keys() - replaced) if new and level is None and not sealed else ():
            _end(draft, n, character.id)
            draft.add(replace(event, level=min(held[n] + 1, highest)), secret=True)
    if not written:
        raise Refused(f"{draft.warnings[-1]} See `character show`.")
    return written[0]


def _condition(draft: Draft, typed: str, known: Mapping[str, int]) -> str:
    if starting(typed, known) or resembling(typed, known, 0.8):
        return pick_word(typed, known, "condition")
    draft.warnings.append(f"'{typed}' changes no roll by itself. A circumstance can.")
    return typed


@decide.register
def end_condition(command: inputs.EndCondition, draft: Draft) -> int:
    name, levels = command.name, command.levels
    held: dict[str, list[tuple[int, events.ConditionAdded]]] = {}
    for character in names.several(draft.history, [name]):
        for n, condition in character.conditions.items():
            held.setdefault(condition.name, []).append((n, condition))
    if held and key(command.condition) == "all":
        held["all"] = [it for some in held.values() for it in some]
    for n, it in pick(
        command.condition, held, f"condition on {name} called", "See `character show`."
    ):
        _end(draft, n, it.character, command.note)
        if levels is not None and (left := it.level - within(levels, 1, 100, Field("levels"))) > 0:
            lesser = events.ConditionAdded(it.character, it.name, left)
            draft.add(lesser, secret=n in draft.history.secrets)
    return draft.entries[0].n


@decide.register
def grant_inspiration(command: inputs.GrantInspiration, draft: Draft) -> int:
    state.rulebook(draft.history).allow("inspiration", "Inspiration")
    cast = active(draft, [command.name])
    lacking = [(events.InspirationGranted(it.id), it.secret) for it in cast if not it.inspiration]
    if not lacking:
        raise Refused(f"{cast[0].name} already has inspiration. It must be spent first.")
    return draft.add_all(lacking, command.note)


@decide.register
def spend_inspiration(command: inputs.SpendInspiration, draft: Draft) -> int:
    who = names.one(draft.history, command.name)
    if not who.inspiration:
        raise Refused(f"{who.name} has no inspiration to spend. See `inspiration grant`.")
    return _end(draft, who.inspiration, who.id, command.note)
