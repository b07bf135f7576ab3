"""The same attempt, judged again. Both versions stay."""

import dataclasses
from collections.abc import Callable
from dataclasses import dataclass
from itertools import takewhile

from msgspec.structs import replace

from ledger import inputs, rules, topics
from ledger.commands.draft import Draft, decide
from ledger.commands.rolling import recording
from ledger.commands.rolling.attempts import Occasion, check_option
from ledger.commands.rolling.plans import check_faces, check_options, check_throw
from ledger.commands.rolling.revisions import Reaction, revised
from ledger.dice.faces import drawn
from ledger.dice.supply import Throw
from ledger.errors import Advice, Field, Give, Omit, Refused, Use, fields, uses
from ledger.events import NOBODY, Amended, Attempt, Called, Redo, Result, RulingFixed, Term
from ledger.kinds import kind_of
from ledger.projections.characters import THE_GM, Character
from ledger.projections.circumstances import Circumstances
from ledger.projections.rolls import Roll, Version
from ledger.reading import names, state
from ledger.reading.history import History
from ledger.reading.powers import lent_to
from ledger.reports.sums import origin
from ledger.requests import Amendment, Options
from ledger.rules.judgement import formulas_of, hands_of, judge
from ledger.rules.rulebook import Rulebook
from ledger.rules.system import added, edge, has
from ledger.words import phrase, within


@dataclass(frozen=True)
class Revision:
    """A roll as it would now be called. `then` is the history just before it."""

    roll: Roll
    then: History
    occasion: Occasion
    call: Called
    change: Amendment
    whose: int | None
    redo: Redo | None

    @property
    def changes(self) -> bool:
        return self.call != self.roll.call() or bool(self.redo)


@decide.register
def amend(command: inputs.Amend, draft: Draft) -> int:
    revision = revise(draft, state.roll(draft.history, command.id), command.amendment)
    _check_something_changes(revision)
    return record(draft, revision)


def revise(
    draft: Draft, roll: Roll, change: Amendment, reaction: Reaction | None = None
) -> Revision:
    _check_amendable(roll, change)
    # It is the same attempt, so sheets and circumstances count as they were then.
    then, old = draft.history.at(roll.n - 1), roll.call()
    occasion = _occasion(draft, then, roll, change, reaction.lent if reaction else {})
    whose, call = _whose(occasion, change), _reframed(occasion, old, change)
    if occasion.book.settings.get("inspiration") == "reroll":
        change = _rerolled_by_inspiration(roll, whose or NOBODY, change)
    attempts = (
        revised(occasion, then, call, attempt, change, reaction, own=attempt.character == whose)
        for attempt in old.attempts
    )
    call = replace(call, attempts=tuple(attempts))
    # A reaction's faces are never those of a slip.
    redone = whose is not None and (change.reroll or not reaction)
    redo = _redo(roll, call, whose or NOBODY, change) if redone else None
    return Revision(roll, then, occasion, call, change, whose, redo)


def _rerolled_by_inspiration(roll: Roll, who: int, change: Amendment) -> Amendment:
    """It is one die, and the new face stands. Of two d20s, the lower is the one to lose."""
    if not (change.inspiration or change.inspiration_from):
        return change
    if change.keep == "best":
        raise Refused(
            "The roll that inspiration gives stands.", "Use {keep}.", keep=Give("keep", "new")
        )
    before = roll.versions[-1].result(who) or Result(who)
    two = sum(face.role == "d20" for face in before.faces) == 2 and change.total is None
    return dataclasses.replace(change, reroll=True, only=change.only or ("lower" if two else None))


def record(draft: Draft, revision: Revision, power: int = 0) -> int:
    roll, call, change, occasion = revision.roll, revision.call, revision.change, revision.occasion
    old, cast, whose, redo = roll.call(), occasion.cast, revision.whose, revision.redo
    lent = (entry.n for entry in draft.pending if entry.secret)
    ruling = roll.versions[-1].ruling
    sealed = ruling if old.ruling in draft.history.secrets else None
    is_secret = _secrecy(roll, sealed, recording.secrecy(revision.then, cast, lent))
    call = recording.secrets_last(call, is_secret)
    event = _event(roll, call, {whose: redo} if whose is not None and redo else {})
    throws = {who.id: Throw() for who in cast if roll.results_secret}
    if whose is not None and (redo or change.dice is not None):
        throws[whose] = _throw(call, whose, change)
    trial = replace(roll, versions=(*roll.versions, Version(0, event, None)))
    hands = hands_of(trial, throws=throws, draw=drawn)
    verdict = judge(call, hands)
    recording.check_typed(draft, call, hands, {who.id: who.name for who in cast})

    first_dc = old.target is None and change.dc is not None and not roll.results_secret
    hide_target = bool(sealed) or (first_dc and occasion.book.settings["hide-dcs"] == "on")
    hide_rival = bool(ruling and ruling.rival)
    public, fixed = recording.split(call, is_secret, hide_target, hide_rival)
    public = recording.commit_to(draft, public, fixed, verdict, roll.n)
    event = replace(
        event, attempts=public.attempts, target=public.target, ruling=public.ruling, power=power
    )
    draft.add(event, secret=roll.results_secret, note=change.note)
    recording.record(draft, roll.n, hands, verdict, ruled=bool(fixed), secret=roll.results_secret)
    _spend_inspiration(draft, roll, change, [who for who in cast if who.id == whose])
    _warn_if_contested(draft, roll.n)
    return roll.n


def _secrecy(
    roll: Roll, sealed: RulingFixed | None, from_secret: Callable[[Term], bool]
) -> Callable[[Term], bool]:
    """Whether a term goes to the new ruling. `sealed` is the old one, if it is still a secret."""
    hidden = [term for terms in sealed.terms.values() for term in terms] if sealed else []
    target_hidden = any(term.kind in recording.OF_THE_TARGET for term in hidden)
    had = [term for attempt in roll.call().attempts for term in attempt.terms]

    def is_secret(term: Term) -> bool:
        if roll.results_secret or term in had:
            return term in hidden
        # A die that came before a sealed one would be handed that one's face.
        behind = term.kind == "dice" and any(earlier.kind == "dice" for earlier in hidden)
        return (
            behind or from_secret(term) or (target_hidden and term.kind in recording.OF_THE_TARGET)
        )

    return is_secret


def _event(roll: Roll, call: Called, rerolls: dict[int, Redo]) -> Amended:
    first = roll.called
    return Amended(
        roll.n, call.attempts, call.target, rerolls=rerolls,
        task=None if call.task == first.task else call.task,
        setback=None if call.setback == first.setback else call.setback,
    )  # fmt: skip


def _throw(call: Called, who: int, change: Amendment) -> Throw:
    throw = Throw(
        dice=change.dice, called_out=change.total, natural=change.natural, final=change.final
    )
    check_throw(throw)
    check_faces(dataclasses.replace(throw, dice=None), call, call.attempt(who), "")
    return throw


def _spend_inspiration(draft: Draft, roll: Roll, change: Amendment, own: list[Character]) -> None:
    if change.inspiration or change.inspiration_from:
        holder = names.one(draft.history, change.inspiration_from or own[0].name)
        draft.end(holder.inspiration or 0, holder.id, roll.n)


def _occasion(
    draft: Draft, then: History, roll: Roll, change: Amendment, lent: Circumstances
) -> Occasion:
    ids = [attempt.character for attempt in roll.called.attempts]
    # An NPC that was made up on the spot came just before the call.
    sheets = {NOBODY: THE_GM} | state.sheets(then, ids)
    now = {NOBODY: THE_GM} | state.sheets(draft.history, ids)
    if not now.keys() >= set(ids):
        raise Refused(
            "Someone who made #{n} has been voided.", "Use {void}.",
            n=roll.n, void=Use("void", roll.n),
        )  # fmt: skip
    # When a refusal is worked out for the players, they may not have known the roller then.
    cast = [dataclasses.replace((now | sheets)[who], name=now[who].name) for who in ids]
    book = Rulebook(state.rulebook(then).setup, rules.system(roll.called.rules))
    kind = kind_of(roll.called)
    shared = vars(Options()).keys() - {"dc", "dice", "total", "natural", "final"}
    options = Options(**{name: value for name, value in vars(change).items() if name in shared})
    check_options(book, kind, options)
    if change.natural is not None and kind.dice == "rules":
        book.allow("natural", Omit("natural"))
    in_force = state.in_force(then, [*ids, *roll.called.victims]) | lent_to(draft.history, roll)
    return Occasion(draft, book, kind, cast, in_force | lent, options)


def _reframed(occasion: Occasion, call: Called, change: Amendment) -> Called:
    """With what belongs to the whole roll changed."""
    if change.dc is not None:
        if occasion.book.system.formulas:
            check_option(occasion.book, occasion.kind, "dc", Omit("dc"))
        occasion.book.allow("dc", Omit("dc"))
        if call.opposed or "dc" not in occasion.kind.takes:
            raise Refused(
                "This {kind} has no DC.", "Amend it with {mods}.", kind=call.kind, **fields("mods")
            )
        call = replace(call, target=occasion.book.difficulty(change.dc))
    if change.task is not None:
        call = replace(call, task=phrase(change.task, "task"))
    if change.setback is not None:
        if any(has(attempt, "lock") for attempt in call.attempts):
            raise Refused("An attempt at a locked task makes no progress, even with a setback.")
        call = replace(call, setback=phrase(change.setback, "setback"))
    return call


def _check_something_changes(revision: Revision) -> None:
    roll, call, redo = revision.roll, revision.call, revision.redo
    old = roll.call()
    if not revision.changes:
        raise Refused(
            "That amends nothing.",
            "Give what was otherwise, such as {mods}, {skill}, {dc} or {adv}. To correct a "
            "mistyped face give {dice}, and to roll again {reroll}.",
            **fields("mods", "skill", "dc", "adv", "reroll", "dice"),
        )
    for before, after in zip(old.attempts, call.attempts, strict=True):
        result = roll.versions[-1].result(before.character)
        if redo or not result or result.called_out is None:
            continue
        if edge(before) != edge(after):
            raise Refused(
                "A total was called out, so there is no d20 to compare.",
                "Add {reroll}, or give the new {total}.",
                reroll=Give("reroll"), total=Field("total"),
            )  # fmt: skip
        formulas = formulas_of(call)
        final = result.final or (formulas and formulas.covers_modifiers(final=False))
        covered = _covered(call, before) != _covered(call, after)
        if covered or (final and before.terms != after.terms):
            raise Refused(
                "The total that was called out takes that in already.", "Give the new {total} too.",
                total=Field("total"),
            )  # fmt: skip


def _covered(call: Called, attempt: Attempt) -> object:
    """What a total that is called out stands for, besides the dice."""
    if formulas := formulas_of(call):
        given = formulas.given(call, attempt)._asdict()
        covered = formulas.rules.needs["total"] - {"mod"}
        return [value for name, value in given.items() if name in covered]
    sources = sum(term.kind in ("expertise", "specialty") for term in attempt.terms)
    return added(attempt, "ability", "proficiency"), sources


def _warn_if_contested(draft: Draft, n: int) -> None:
    for entry in takewhile(lambda entry: entry.n > n, draft.history.backwards(topics.CONTESTS)):
        event = entry.event
        if isinstance(event, Called | RulingFixed) and event.against == n:
            later = event.call if isinstance(event, RulingFixed) else entry.n
            draft.warn(
                f"#{later} contested the earlier total, and keeps its outcome.",
                f"To change that, use `overrule {later}`.",
            )


def still_waiting(roll: Roll) -> Refused:
    return Refused(
        "#{n} is still waiting for dice.", "Use {answer} or {void} first.",
        n=roll.n, answer=Use("answer", roll.n), void=Use("void", roll.n),
    )  # fmt: skip


def _check_amendable(roll: Roll, change: Amendment) -> None:
    if roll.status == "waiting":
        raise still_waiting(roll)
    if roll.overrulings:
        n = roll.overrulings[-1].n
        raise Refused(
            "#{n} has been overruled.", "To amend it, use {void} first.",
            n=roll.n, void=Use("void", n),
        )  # fmt: skip
    for name, given in (("keep", change.keep != "new"), ("only", change.only)):
        if given and not change.reroll:
            raise Refused(
                "{option} goes with {reroll}.", "Add it.", option=Field(name), reroll=Give("reroll")
            )
    if change.total is None:
        check_throw(Throw(natural=change.natural, final=change.final))
    within(change.expertise, 0, 10, Field("expertise"))


def _redo(roll: Roll, call: Called, who: int, change: Amendment) -> Redo | None:
    """Which of their dice are taken again. Faces with nothing new to be for correct a slip."""
    before = roll.versions[-1].result(who) or Result(who)
    d20s = [face for face in before.faces if face.role == "d20"]
    same_dice = call.attempt(who).dice == roll.call().attempt(who).dice
    if not change.reroll:
        if change.total is None and not (change.dice is not None and same_dice):
            return None
        if origin(before) != "entered":
            raise Refused(
                "Those dice were not typed in, so they were not mistyped.",
                "To replace them, add {reroll}.", reroll=Give("reroll"),
            )  # fmt: skip
        return "mistyped"
    if origin(before) is None:
        raise Refused(
            "#{n} has no dice of theirs to reroll.",
            "Leave out {option}.",
            n=roll.n,
            option=Omit("reroll"),
        )
    if change.only and (len(d20s) != 2 or change.keep == "best" or change.total is not None):
        raise Refused("{only} rerolls one of two d20s, and keeps the new face.", only=Omit("only"))
    if change.keep == "best" and (not d20s or change.total is not None):
        raise Refused("There are no d20s to compare.", "Use {keep}.", keep=Give("keep", "new"))
    return change.only or change.keep


def _whose(occasion: Occasion, change: Amendment) -> int | None:
    """The one whom a change is for, unless it is the whole roll's or names its own."""
    if change.character is not None:
        advice = Advice("See {explain}.", **uses("explain"))
        found = names.among(change.character, occasion.cast, advice, "one here called")
        return names.only(found, change.character).id
    personal = change != Amendment(
        mods=change.mods, dc=change.dc, task=change.task, setback=change.setback, note=change.note
    )
    if personal and len(occasion.cast) > 1 and not occasion.defended:
        who = Field("character", occasion.cast[0].name)
        raise Refused("Several people rolled.", "Say whose with {who}.", who=who)
    return occasion.cast[0].id if personal else None
