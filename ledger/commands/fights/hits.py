"""A hit's damage: rolled with it, paid later, or struck out when it is no longer a hit."""

import dataclasses
from collections.abc import Sequence

from msgspec.structs import replace

from ledger import topics
from ledger.commands import striking
from ledger.commands.deeds import is_automatic
from ledger.commands.draft import Draft
from ledger.commands.fights import amounts
from ledger.commands.rolling import recording
from ledger.commands.rolling.calls import place
from ledger.commands.rolling.saved import Saved
from ledger.dice import damage
from ledger.dice.supply import Throw
from ledger.errors import Doubtful, Field, Give, Omit, Refused, Use
from ledger.events import Called, CircumstanceAdded, DiceFell, Ended, Entry, NonceDrawn, of_kinds
from ledger.kinds import DAMAGE
from ledger.projections.characters import Character
from ledger.projections.rolls import Roll
from ledger.reading import consequences, owed, state
from ledger.reading.linked import Linked
from ledger.requests import Id, Options
from ledger.rules.fighting import critical_damage
from ledger.rules.harm import Blow
from ledger.rules.system import extras
from ledger.words import whole_number


def after_the_dice(draft: Draft, n: int, said: int | str | None) -> None:
    """A hit's damage is what was `said` of it. With drawn or joint dice, it is rolled too."""
    attack = draft.roll(n)
    if not attack.is_hit:
        if said is not None:
            draft.warn("It is no hit, so the damage is unused.")
        return
    _use_up_extras(draft, attack)
    thrown = attack.versions[-1].dice(attack.roller)
    fell = next((event for event in thrown if isinstance(event, DiceFell)), None)
    drawn = fell if fell and fell.origin != "entered" else None
    if said is None:
        if drawn and len(attack.versions) == 1 and attack.call().expression:
            pay(draft, attack, None, Options(), _following(draft, drawn))
    elif drawn and (refusal := _unusable(draft, attack, said)):
        # To refuse would be to throw a hit away, where a miss would have stood.
        draft.warn(str(refusal))
    else:
        pay(draft, attack, said, Options())


def _of_extras(attack: Roll) -> set[int]:
    """The effects that add to its damage."""
    return {n for term in extras(attack.call().attempts[0]) for n in term.sources}


def _use_up_extras(draft: Draft, attack: Roll) -> None:
    if used := _of_extras(attack):
        recording.use_up(draft, used, state.in_force(draft.history, [attack.roller]), attack.n)


def _unusable(draft: Draft, attack: Roll, said: int | str) -> Refused | None:
    """Why its victim cannot take what was said, if they cannot."""
    expression, total = attack.call().expression, whole_number(said)
    if total is None or not expression:
        return None
    types = consequences.types_of(expression, consequences.extras_due(attack, expression))
    blow = Blow(types=types, parts=(), total=total, magical=attack.called.magical)
    fights = state.rulebook(draft.history).system.fights
    try:
        for victim in state.sheets(draft.history, attack.called.victims).values():
            effects = state.effects_on(draft.history, victim)
            fights.taken(dataclasses.replace(blow, effects=effects), victim)
    except Refused as refusal:
        return refusal
    return None


def _following(draft: Draft, fell: DiceFell) -> Throw | None:
    """The damage of a joint attack comes from the same nonce and word."""
    for entry in draft.history.fetch([fell.nonce_entry] if fell.nonce_entry else []):
        if isinstance(entry.event, NonceDrawn):
            return Throw(
                word=fell.word, nonce=bytes.fromhex(entry.event.nonce), nonce_entry=entry.n,
                follows=True, witness=fell.witness,
            )  # fmt: skip
    return None


def pay(
    draft: Draft, attack: Roll, said: int | str | None, options: Options, throw: Throw | None = None
) -> int:
    """Roll a hit's damage, or take what was `said` of it."""
    call, fights = attack.call(), state.rulebook(draft.history).system.fights
    (roller,) = state.rollers(draft.history, attack)
    expression, options = _amount(attack, said, options)
    settings = fights.of_damage(call.settings)
    critical = consequences.is_critical(draft.history, attack, fights)
    twice = critical and critical_damage(settings) == "dice"
    more = consequences.extras_due(attack, expression)
    # It is secret if the attack's ruling holds its dice, or anything that is added to them.
    sealed_dice = call.expression != attack.called.expression
    sealed_extras = len(more) > len(extras(attack.public_call().attempts[0]))
    secret = roller.secret or sealed_dice or sealed_extras
    dice = Saved(roller, damage.twice_the_dice(expression) if twice else expression, secret)
    options = dataclasses.replace(options, secret=options.secret or attack.secret)
    planned = amounts.plan(draft, DAMAGE, dice, call.victims, options)
    (attempt,) = planned.call.attempts
    planned = planned.with_call(
        attempts=(replace(attempt, terms=(*more, *attempt.terms)),), cause=attack.n,
        critical=twice, settings=settings, magical=call.magical,
    )  # fmt: skip
    _use_up_extras(draft, attack)
    return place(dataclasses.replace(planned, throws={roller.id: throw}) if throw else planned)


def _amount(attack: Roll, said: int | str | None, options: Options) -> tuple[str, Options]:
    """A number is a total that was called out for the attack's own dice, if it has any."""
    expression = attack.call().expression
    total = None if said is None else whole_number(said)
    if total is not None and options.total is not None:
        raise Refused("The damage is given twice.", "Leave out {total}.", total=Omit("total"))
    if total is not None:
        options = dataclasses.replace(options, total=total)
    elif said is not None:
        expression = damage.typed(str(said))
    if expression:
        return expression, options
    if not isinstance(options.total, int):
        raise Refused(
            "#{n} has no damage dice.", "Give the damage as {total}.",
            n=attack.n, total=Field("total", "N"),
        )  # fmt: skip
    return damage.typed(str(options.total)), dataclasses.replace(options, total=None)


def owing(draft: Draft, which: Id | None) -> Roll:
    """The hit that is named, or else the last."""
    history = draft.history
    if which is None:
        made = (entry for entry in history.backwards(topics.ATTACKS) if type(entry.event) is Called)
        which = next((entry.n for entry in made if state.roll(history, entry.n).is_hit), None)
    if which is None:
        raise Refused("No hit owes damage.", "Say who takes it, and how much.")
    attack = state.roll(history, which)
    if not attack.is_hit:
        raise Refused("#{n} is not a hit, so it owes no damage.", n=attack.n)
    for entry in history.about([attack.n]).live:
        if isinstance(entry.event, Called) and entry.event.cause == attack.n:
            unpaid = [hit.n for hit in owed.unpaid_hits(history)]
            another = " For a hit that is still owed, give {hit}." if unpaid else ""
            raise Refused(
                "#{n} has its damage already, at #{done}.", "To change it, use {amend}." + another,
                n=attack.n, done=entry.n, amend=Use("amend", entry.n),
                hit=Field("hit", max(unpaid, default=None)),
            )  # fmt: skip
    return attack


def strike_damage_of_misses(draft: Draft, linked: Linked) -> None:
    """And that of a hit which has gained or lost extra damage."""
    for attack in linked.rolls.values():
        stale = [
            roll
            for roll in linked.damage_of(attack)
            if not attack.is_hit or consequences.has_the_wrong_extras(roll, attack)
        ]
        _strike(draft, linked, attack, stale)


def keep_extras_in_step(draft: Draft, linked: Linked) -> None:
    """What adds to the damage of one hit is used up only for as long as that is a hit."""
    for attack in (roll for roll in linked.rolls.values() if roll.n < draft.cmd):
        call = attack.call()
        if not call.weapon or not (sources := _of_extras(attack) - recording.used_by(call)):
            continue
        endings = [
            entry
            for entry in of_kinds(linked.caused_by(attack, voided_too=True), Ended)
            if sources.issuperset(entry.event.corrects()) and not _was_undone(draft, linked, entry)
        ]
        why = f"#{attack.n} is worked out again"
        striking.follow_suit(draft, linked.seen, endings, attack.is_hit, why)
        if attack.is_hit and not endings:
            # Even one that is gone just now, since a correction may bring it back.
            effects = {
                n: entry.event
                for n, entry in draft.history.about(sources).entries.items()
                if isinstance(entry.event, CircumstanceAdded)
            }
            recording.use_up(draft, sources, effects, attack.n)


def _was_undone(draft: Draft, linked: Linked, entry: Entry) -> bool:
    """Whether it was struck with the rest of its command, and so says nothing of a later hit."""
    void, head = linked.seen.voids.get(entry.n), entry.event.cmd
    return bool(void and not is_automatic(void)) and head in draft.history.about([head]).voids


def strike_wrong_dice(draft: Draft, linked: Linked) -> None:
    """A hit that gains or loses a critical's second dice needs other dice."""
    for attack in linked.rolls.values():
        wrong = [
            roll
            for roll in linked.damage_of(attack)
            if consequences.has_the_wrong_dice(draft.history, roll, attack)
        ]
        _strike(draft, linked, attack, wrong)


def _strike(draft: Draft, linked: Linked, attack: Roll, stale: Sequence[Roll]) -> None:
    calls = [linked.seen.entries[roll.n] for roll in stale]
    striking.follow(draft, calls, f"#{attack.n} is no longer that hit")


def warn_of_debts(draft: Draft, linked: Linked) -> None:
    fights = state.rulebook(draft.history).system.fights
    for attack in (roll for roll in linked.rolls.values() if roll.is_hit):
        through = consequences.critical_through(attack)
        just_changed = not draft.touched.isdisjoint(map(topics.about, through))
        if just_changed and not consequences.is_critical(draft.history, attack, fights):
            draft.warn(
                f"#{attack.n} was critical only through #{min(through)}, which no longer counts. "
                "The hit stands unless you correct it."
            )
        if not linked.damage_of(attack):
            draft.warn(f"#{attack.n} hits, and its damage is owed.", _how_to_pay(linked, attack))


def _how_to_pay(linked: Linked, attack: Roll) -> str:
    if struck := of_kinds(linked.caused_by(attack, voided_too=True), Called):
        earlier = struck[-1]
        void = linked.seen.voids[earlier.n]
        if is_automatic(void) and void.n <= linked.before.upto:
            return f"Use `damage`, or `void {void.n}` to bring back #{earlier.n}."
    return "Use `damage`."


def warn_of_paying_twice(draft: Draft, victim: Character) -> None:
    recent = owed.recent_unpaid_hits(draft.history)
    unpaid = [hit.n for hit in recent if victim.id in hit.called.victims]
    if not unpaid:
        return
    n = unpaid[-1]
    draft.warn(
        f"#{n} still owes {victim.name} its damage.",
        "If this was it, `undo`, and pay the hit as `owed` says.",
    )
    doubt = Doubtful(
        "#{n} hit {name}, and its damage is still owed.", "If this is it, give {hit}.",
        n=n, name=victim.name, hit=Give("hit", n),
    )  # fmt: skip
    draft.doubts.append(doubt)
