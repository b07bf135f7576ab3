"""Adding and ending circumstances."""

from collections.abc import Sequence
from itertools import count
from typing import cast as as_type

from msgspec.structs import replace

from ledger import events, inputs
from ledger.commands import modifiers
from ledger.commands.characters import active
from ledger.commands.draft import Draft, decide
from ledger.commands.effects import lasting
from ledger.commands.rolling.calls import introduce
from ledger.errors import Advice, Doubtful, Field, Give, Omit, Refused, uses
from ledger.events import MAX_HP, NOBODY, Does, Lasting, Phrase, Term, TermKind
from ledger.projections.characters import Character
from ledger.projections.circumstances import is_for
from ledger.projections.retries import Task
from ledger.reading import durations, state
from ledger.reading.history import History
from ledger.requests import Effect
from ledger.rules import phrases
from ledger.rules.rulebook import Rulebook
from ledger.words import key, listed, phrase, pick, when, within


@decide.register
def add(command: inputs.AddCircumstance, draft: Draft) -> int:
    label, effect = phrase(command.label, "label"), command.effect
    cast = active(draft, effect.characters) if effect.characters else []
    how_long = lasting.span(draft, effect.rounds, effect.until)
    book = state.rulebook_with_every_skill(draft.history)
    event = how_long.given_to(event_of(book, label, effect, cast))
    secret = lasting.is_secret(cast, command.secret, command.shown)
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
    if command.shown:
        introduce(draft, cast)
    else:
        secret |= not all(who.known for who in cast)
    warn_of_twins(draft, event)
    held = lasting.concentrate(
        draft, effect.concentration, label, how_long, secret=command.secret, unfelt=secret
    )
    return draft.add(replace(event, concentration=held), secret=secret, note=command.note)


def warn_of_twins(draft: Draft, event: events.CircumstanceAdded) -> None:
    """One that is kept up by concentration is about to end, if this is its caster again."""
    for n, other in state.in_force(draft.history, event.characters).items():
        shared = any(is_for(other, who, event.task) for who in event.characters or [NOBODY])
        twins = shared and key(other.label) == key(event.label) and (other.terms or other.effects)
        if twins and not other.concentration:
            draft.warn(
                f"“{other.label}” is in force already (#{n}). Two with one label do not add up, "
                "and the stronger counts.",
                when(not event.power, "For both to count, `undo`, and give this another label."),
            )
            if not event.power:
                draft.doubts.append(_doubt_of_a_twin(draft, event.label))


def _doubt_of_a_twin(draft: Draft, label: str) -> Doubtful:
    taken = {key(each.label) for each in state.in_force(draft.history).values()}
    numbered = (f"{label} {number}" for number in count(2))
    free = next(name for name in numbered if key(name) not in taken)
    return Doubtful(
        "“{label}” is in force already, and two with one label do not add up.",
        "For both to count, give {another}.",
        label=label, another=Give("label", free, button=f"Add it as “{free}”, so that both count"),
    )  # fmt: skip


def event_of(
    book: Rulebook, label: str, effect: Effect, cast: Sequence[Character]
) -> events.CircumstanceAdded:
    amounts = [modifiers.term(text, label) for text in effect.mods]
    terms = list(amounts)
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
    on = tuple(phrases.target(typed, book) for typed in effect.on)
    if on != (MAX_HP,):
        for term in amounts:
            book.allow_amount(term.sides)
    effects = () if effect.effect is None else phrases.effects(effect.effect, book)
    if on and effects and not (terms or effect.reopens):
        raise Refused(
            "Each phrase says what it is on.", "Leave out {on}, or give {mods} too.",
            on=Omit("on"), mods=Field("mods"),
        )  # fmt: skip
    if not all(map(phrases.is_a_roll, on)):
        effects = (*_as_phrases(terms, on, label), *effects)
        on, terms = (), []
    event = events.CircumstanceAdded(
        label,
        characters=tuple(character.id for character in cast),
        task="" if effect.task is None else phrase(effect.task, "task"),
        on=on,
        terms=tuple(terms),
        reopens=effect.reopens,
        once=effect.once,
        effects=effects,
    )
    _check_maximum(event)
    return event


def _as_phrases(terms: Sequence[Term], on: tuple[str, ...], label: str) -> list[Phrase]:
    if not terms:
        raise Refused("Say what it does to {on}.", "Add {mods}.", on=listed(on), mods=Field("mods"))
    return [
        phrases.checked(
            Phrase(
                as_type(Does, term.kind),
                on,
                term.value,
                term.sides,
                label=when(term.label != label, term.label),
            )
        )
        for term in terms
    ]


def _check_maximum(event: events.CircumstanceAdded) -> None:
    if not any(MAX_HP in each.on for each in event.effects):
        return
    if not event.characters:
        raise Refused("Say whose max hp it changes.", "Add {who}.", who=Field("characters"))
    if event.task or event.once:
        raise Refused(
            "An effect on max hp holds for every roll.", "Leave out {option}.",
            option=Omit("task" if event.task else "once"),
        )  # fmt: skip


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
    """By its label, all that one use of a power or one concentration brought ends together."""
    history, which = draft.history, command.id_or_label
    in_force: dict[int, Lasting] = {**state.in_force(history)}
    for n, effect in durations.timed(history).items():
        if isinstance(effect, events.Concentrated):
            in_force[n] = effect
    by_name: dict[str, list[int]] = {}
    for n, effect in in_force.items():
        by_name.setdefault(effect.label.lower(), []).append(n)
    typed = str(which).removeprefix("#")
    found = [n for n in in_force if str(n) == typed]
    advice = Advice("See {circumstances}.", **uses("circumstances"))
    found = found or pick(typed, by_name, "circumstance in force", advice)
    apart = {in_force[n].power or in_force[n].cmd: n for n in found}
    if len(apart) > 1:
        raise Refused(
            "'{which}' could be {found}.",
            "Give the id.",
            which=which,
            found=listed((_with_bearers(history, n, in_force[n]) for n in found), "or"),
        )
    return min(draft.finish(n, in_force[n], command.note) for n in sorted(found))


def _with_bearers(history: History, n: int, effect: Lasting) -> str:
    cast = state.sheets(history, effect.characters).values()
    return f"#{n} ({listed(who.name for who in cast) or 'everyone'})"
