"""The same attempt, judged again. Both versions stay."""

from itertools import takewhile

from msgspec.structs import replace

from ledger import inputs, rules
from ledger.commands.draft import Draft, decide
from ledger.commands.rolling import recording
from ledger.commands.rolling.attempts import (
    ADVANTAGE,
    DISADVANTAGE,
    Scene,
    check_allowed,
    specialties,
)
from ledger.dice.faces import drawn
from ledger.dice.hand import Throw
from ledger.errors import Field, Give, Omit, Refused, fields
from ledger.events import Amended, Attempt, Called, Term
from ledger.kinds import kind_of
from ledger.projections.characters import Character
from ledger.projections.rolls import Roll, Version
from ledger.reading import names, state, topics
from ledger.requests import Amendment, Options
from ledger.rules.judgement import hands_of, judge
from ledger.rules.rulebook import Rulebook
from ledger.rules.system import Approach, approach_of, derived, has


@decide.register
def amend(command: inputs.Amend, draft: Draft) -> int:
    roll, change = state.roll(draft.history, command.id), command.amendment
    _check_amendable(roll, change)
    # It is the same attempt, so sheets and circumstances count as they were then.
    then, old = draft.history.at(roll.n - 1), roll.call()
    ids = [attempt.character for attempt in old.attempts]
    sheets, now = state.sheets(then, ids), state.sheets(draft.history, ids)
    if len(now) < len(ids):
        raise Refused(f"Someone who made #{roll.n} has been voided. Use `void {roll.n}`.")
    for character in now.values():
        sheets[character.id].name = character.name
    book = Rulebook(state.rulebook(then).setup, rules.system(old.rules))
    cast = [sheets[who] for who in ids]
    scene = Scene(draft, book, kind_of(old), cast, state.in_force(then, ids), Options())
    whose = _whose(scene, change)

    call = replace(
        old, attempts=tuple(_revised(scene, old, a, change, whose) for a in old.attempts)
    )
    if change.adv or change.dis:
        book.allow("adv", Omit("adv" if change.adv else "dis"))
        before = roll.versions[-1].result(whose[0])
        if before and before.called_out is not None and not change.reroll:
            raise Refused(
                "A total was called out, so there is no d20 to compare.",
                "Add {reroll}.",
                reroll=Give("reroll"),
            )
    if change.dc is not None:
        book.allow("dc", Omit("dc"))
        if old.opposed or "dc" not in scene.kind.takes:
            raise Refused("#{n} has no DC.", "Amend it with {mods}.", n=roll.n, **fields("mods"))
        call = replace(call, target=book.difficulty(change.dc))
    if call == old and not change.reroll:
        raise Refused(
            "That amends nothing.",
            "Give {mods}, {skill}, {dc}, {adv} or {dis}. To replace a face, even a mistyped one, "
            "give {reroll} with {dice}: both faces stay on the record.",
            **fields("mods", "skill", "dc", "adv", "dis", "reroll", "dice"),
        )

    ruling = roll.versions[-1].ruling
    still_sealed = ruling is not None and old.ruling in draft.history.secrets
    sealed = (
        [t for terms in ruling.terms.values() for t in terms] if ruling and still_sealed else []
    )
    had = [t for a in old.attempts for t in a.terms]
    from_secret = recording.secrecy(then, cast)

    def is_secret(term: Term) -> bool:
        if roll.secret or term in had:
            return term in sealed
        # A die that came before a sealed one would be handed that one's face.
        behind = term.kind == "dice" and any(earlier.kind == "dice" for earlier in sealed)
        return behind or from_secret(term)

    call = recording.secrets_last(call, is_secret)
    rerolls = dict.fromkeys(whose[:1] if change.reroll else (), change.keep)
    event = Amended(roll.n, call.attempts, call.target, rerolls=rerolls)
    throws = dict.fromkeys(ids if roll.secret else (), Throw())
    if change.reroll or change.dice is not None:
        _check_reroll(roll, whose[0], change)
        throws[whose[0]] = Throw(dice=change.dice)
    trial = replace(roll, versions=(*roll.versions, Version(0, event, None)))
    hands = hands_of(trial, throws=throws, draw=drawn)
    verdict = judge(call, hands)
    recording.check_all_used(draft, hands, {who.id: who.name for who in cast})

    public, fixed = recording.split(call, is_secret, still_sealed, bool(ruling and ruling.rival))
    public = recording.commit_to(draft, public, fixed, verdict, roll.n)
    event = replace(event, attempts=public.attempts, target=public.target, ruling=public.ruling)
    draft.add(event, secret=roll.secret, note=change.note)
    recording.record(draft, roll.n, hands, verdict, bool(fixed), roll.secret)
    _warn_if_contested(draft, roll.n)
    return roll.n


def _warn_if_contested(draft: Draft, n: int) -> None:
    for entry in takewhile(lambda it: it.n > n, draft.history.backwards(topics.CONTESTS)):
        if getattr(entry.event, "against", None) == n:
            later = getattr(entry.event, "call", entry.n)
            draft.warnings.append(
                f"#{later} contested the earlier total, and keeps its outcome. "
                f"To change that, use `overrule {later}`."
            )


def _check_amendable(roll: Roll, change: Amendment) -> None:
    if kind_of(roll.called).dice == "expression":
        raise Refused(f"#{roll.n} is a free roll, with nothing to judge. `void` it and roll again.")
    if roll.status == "waiting":
        raise Refused(f"#{roll.n} is still waiting for dice. Use `answer` or `void` first.")
    if roll.overrulings:
        n = roll.overrulings[-1].n
        raise Refused(f"#{roll.n} has been overruled. To amend it, `void {n}` first.")
    if change.keep != "new" and not change.reroll:
        raise Refused(
            "{keep} goes with {reroll}.", "Add it.", keep=Field("keep"), reroll=Give("reroll")
        )


def _check_reroll(roll: Roll, who: int, change: Amendment) -> None:
    before = roll.versions[-1].result(who)
    if not change.reroll or (before and before.natural):
        return
    if not before or before.called_out is None:
        raise Refused(
            "#{n} has no d20 of theirs to reroll.", "Leave out {it}.", n=roll.n, it=Omit("reroll")
        )
    if change.keep == "best":
        raise Refused(
            "A total was called out, so there is no d20 to compare.",
            "Use {keep}.",
            keep=Give("keep", "new"),
        )


def _whose(scene: Scene, change: Amendment) -> list[int]:
    """The one whom all but a DC and a named modifier is for."""
    if change.character is not None:
        found = names.among(change.character, scene.cast, "See `explain`.", "one here called")
        return [names.only(found, change.character).id]
    personal = change.skill or change.adv or change.dis or change.reroll or change.dice is not None
    if personal and len(scene.cast) > 1 and not scene.defended:
        who = Field("character", scene.cast[0].name)
        raise Refused("Several people rolled.", "Say whose with {who}.", who=who)
    return [scene.cast[0].id] if personal else []


def _revised(
    scene: Scene, call: Called, attempt: Attempt, change: Amendment, whose: list[int]
) -> Attempt:
    who = next(who for who in scene.cast if who.id == attempt.character)
    insisted = has(attempt, "untrained")
    if change.skill and who.id in whose:
        attempt = _with_skill(scene, who, call, attempt, change.skill)
    added = scene.mods(who, change.mods, change.character)
    if who.id in whose:
        added += [
            term for term, given in ((ADVANTAGE, change.adv), (DISADVANTAGE, change.dis)) if given
        ]
    attempt = replace(attempt, terms=(*attempt.terms, *added))
    check_allowed(who, attempt, insisted)
    return replace(attempt, dice=attempt.dice and scene.book.system.dice(call, attempt))


def _with_skill(
    scene: Scene, who: Character, call: Called, attempt: Attempt, typed: str
) -> Attempt:
    if "tool" not in scene.kind.takes:
        raise Refused(
            "No skill applies to this {it}.", "Use {mods}.", it=call.kind, **fields("mods")
        )
    skill, was = scene.book.skill(typed), approach_of(scene.kind, attempt, None)
    if not who.has("skill", skill.name):
        scene.draft.warnings.append(f"{who.name}'s sheet did not have {skill.name} at the time.")
    # A skill that turns out to apply leaves the ability as it was called.
    ability = skill.ability if attempt.skill else attempt.ability
    specialty = was.specialty if was.specialty in specialties(who, skill) else ""
    approach = Approach(scene.kind, ability, skill, was.tool, specialty, was.innate)
    fresh = scene.book.terms(who, approach, call.task, scene.in_force)
    terms = [term for term in attempt.terms if not derived(term) or term in fresh]
    terms += [term for term in fresh if term not in terms]
    return replace(
        attempt,
        ability=ability,
        skill=skill.name,
        terms=tuple(terms),
        critical_table=skill.category or "",
    )
