"""A power that bears on an earlier roll, which is then judged again."""

from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from ledger import inputs
from ledger.commands.characters import active
from ledger.commands.draft import Draft
from ledger.commands.powers import meanwhile, uses
from ledger.commands.rolling import amendments, plans
from ledger.commands.rolling.amendments import Revision
from ledger.commands.rolling.revisions import Reaction
from ledger.errors import Field, Omit, Refused, Use
from ledger.events import (
    DEFENCES,
    Phrase,
    Power,
    PowerUsed,
    Term,
)
from ledger.kinds import kind_of
from ledger.projections.characters import Character
from ledger.projections.circumstances import Circumstances
from ledger.projections.rolls import Roll
from ledger.reading import consequences, fights, state
from ledger.reading.powers import Answered, Usage, added_to_damage, answered, awaits_damage, meant
from ledger.requests import Amendment, Options
from ledger.rules.phrases import OF_DAMAGE
from ledger.rules.system import edge, extras
from ledger.words import listed

_GUARDS = (*DEFENCES, "evasion", "halved")


@dataclass(frozen=True)
class _Answer:
    draft: Draft
    usage: Usage
    rolls: Answered
    bearers: Sequence[Character]
    options: Options

    def lend(
        self, phrases: Sequence[Phrase], roll: Roll, passing: bool, held: int = 0
    ) -> Circumstances:
        """Record them as an effect, which lasts unless it is `passing`, and give it to the roll."""
        if not phrases:
            return {}
        event = replace(
            uses.effect_of(self.usage, self.bearers, phrases), roll=roll.n, passing=True
        )
        stored = event
        if not passing:
            stored = uses.span_of(self.usage).given_to(
                replace(event, passing=False, concentration=held)
            )
        # Damage that is rolled in the open has no ruling to keep a term in.
        open_damage = (
            roll is self.rolls.damage and not roll.secret and phrases[0].does not in _GUARDS
        )
        secret = not open_damage and any(uses.is_secret_on(self.usage, who) for who in self.bearers)
        return {self.draft.add(stored, secret=secret): event}


def react(draft: Draft, command: inputs.UsePower, who: Character, used: PowerUsed) -> int:
    assert command.roll is not None
    targets = active(draft, command.targets) if command.targets else []
    used = replace(used, targets=tuple(each.id for each in targets))
    power = who.powers[used.name]
    rolls = answered(draft.history, meant(draft.history, command.roll, used.bearers, power))
    first, options = rolls.first, command.options
    used = replace(used, roll=first.n)
    if not options.insist:
        _check_was_able(draft, who, power, first)
        meanwhile.check_not_taken_up_since(draft, used, power)
    _check_not_again(draft, who, used)
    meanwhile.check_not_had(draft, first, targets or [who], used.name, power)
    secret = first.results_secret and not first.called.veiled
    if options.secret and not secret:
        raise Refused(
            "A reaction is as secret as the roll that it answers.", "Leave out {secret}.",
            secret=Omit("secret"),
        )  # fmt: skip
    usage = uses.begin(draft, who, used, targets, secret, command.spend, options.note)
    answer = _Answer(draft, usage, rolls, targets or [who], options)
    if used.written > first.n:
        draft.warn(
            f"{used.name} was not on the sheet as it is now before #{first.n}, so the audit lists "
            "this as the GM's correction."
        )
    if not _bear(answer, uses.take_up(draft, usage)):
        raise Refused(
            "{power} on {cast} changes nothing about #{n}.",
            "If it is for someone else, say whom with {targets}.",
            power=used.name, cast=listed(each.name for each in answer.bearers), n=first.n,
            targets=Field("targets", "NAME"),
        )  # fmt: skip
    meanwhile.defend(draft, usage, answer.bearers)
    meanwhile.warn_of_attacks_not_made(draft, first)
    return usage.n


def _check_was_able(draft: Draft, who: Character, power: Power, roll: Roll) -> None:
    """It is given as of the roll, which may since have felled them."""
    then = draft.history.with_hindsight(roll.called.cmd - 1)
    was = state.sheets(then, [who.id]).get(who.id, who)
    look = fights.health(then, was).look
    if look in fights.OUT and kind_of(roll.called).uses != "life":
        raise uses.is_fallen(who, look)
    # To be made to succeed is no act, and is how a helpless monster resists.
    if power.reaction != "succeed" and (reasons := state.unable(then, was)):
        raise plans.cannot_act(who, reasons[0])


def _check_not_again(draft: Draft, who: Character, used: PowerUsed) -> None:
    """Only the GM may have a roll rerolled twice."""
    if who.powers[used.name].reaction.startswith("reroll") and not draft.seat:
        return
    for entry in draft.history.about([used.roll]).live:
        if isinstance(done := entry.event, PowerUsed) and _is_the_same(done, used):
            raise Refused(
                "{name} has already used {power} on #{n}, at #{done}.",
                "To take it back, use {void}.",
                name=who.name, power=used.name, n=used.roll, done=entry.n,
                void=Use("void", entry.n),
            )  # fmt: skip


def _is_the_same(one: PowerUsed, other: PowerUsed) -> bool:
    return (one.character, one.name, one.bearers) == (other.character, other.name, other.bearers)


def _bear(answer: _Answer, held: int) -> bool:
    """Whether it changes anything about the roll."""
    draft, usage, power = answer.draft, answer.usage, answer.usage.power
    test, damage = answer.rolls
    on_damage = [phrase for phrase in power.effects if damage and set(phrase.on) & set(OF_DAMAGE)]
    others = [phrase for phrase in power.effects if phrase not in on_damage]
    over = power.lasts and meanwhile.has_run_out(draft.history, usage)
    # One entry will do for both, if all that bears on the roll also lasts.
    as_one = power.lasts and not (over or power.once or on_damage or power.halves)
    lent = answer.lend(others, answer.rolls.first, passing=not as_one, held=held)
    changed = bool(test) and _judge_again(answer, lent)
    if damage and test and on_damage:
        changed |= _add_to_damage(answer, on_damage, changed)
    guards = any(phrase.does in _GUARDS for phrase in others) and _is_at_risk(answer)
    if guards and not changed and answer.options.dice is not None:
        raise Refused("There are no dice to give.", "Leave out {dice}.", dice=Omit("dice"))
    if over:
        draft.warn(f"{usage.used.name} dates from #{usage.used.roll}, and has run out by now.")
    elif power.lasts and not (as_one or power.once):
        uses.bestow(draft, usage, answer.bearers, held)
    else:
        uses.inflict(draft, usage, answer.bearers, held)
    return changed or guards


def _is_at_risk(answer: _Answer) -> bool:
    """Whether any bearer has taken the roll's damage, or may yet."""
    test, damage = answer.rolls
    at_risk: set[int] = set()
    if damage:
        at_risk = meanwhile.victims_of(answer.draft.history, damage)
    elif test and test.is_hit:
        at_risk = {*test.called.victims}
    elif test and awaits_damage(test):
        at_risk = {attempt.character for attempt in test.called.attempts}
    return any(who.id in at_risk for who in answer.bearers)


def _judge_again(answer: _Answer, lent: Circumstances) -> bool:
    draft, usage, test, options = answer.draft, answer.usage, answer.rolls.test, answer.options
    assert test is not None
    reaction = usage.power.reaction
    phrases = (phrase for effect in lent.values() for phrase in effect.effects)
    if not reaction and all(phrase.does in _GUARDS for phrase in phrases):
        return False
    whose = _whose(answer, test)
    if reaction == "replace the d20" and not options.dice:
        raise Refused(
            "{power} needs the face.",
            "Give {dice}.",
            power=usage.used.name,
            dice=Field("dice", "N"),
        )
    change = _change(options, whose.name, reaction)
    terms = _terms(usage, test, whose)
    revision = amendments.revise(draft, test, change, Reaction(lent, terms))
    if revision.changes:
        _check_has_a_d20(revision)
        amendments.record(draft, revision, usage.n)
    return revision.changes


def _change(options: Options, name: str, reaction: str = "") -> Amendment:
    """Only a plain reroll can be called out, since the others need the face."""
    called_out = [each for each in (options.total, options.natural) if each is not None]
    may_be_called_out = reaction == "reroll" and all(isinstance(n, int) for n in called_out)
    if isinstance(options.dice, dict) or (called_out and not may_be_called_out):
        raise Refused(
            "A reaction takes only its own faces.", "Give them as {dice}.", dice=Field("dice", "N")
        )
    assert not isinstance(options.total, Sequence | dict)
    return Amendment(
        character=name, reroll=reaction not in ("", "succeed"),
        keep="best" if reaction.endswith("best") else "new",
        dice=options.dice, total=options.total, natural=options.natural,  # type: ignore[arg-type]
    )  # fmt: skip


def _terms(usage: Usage, test: Roll, whose: Character) -> list[Term]:
    name, reaction = usage.used.name, usage.power.reaction
    if reaction == "succeed":
        if kind_of(test.called).against in ("rivals", "order"):
            raise Refused("#{n} is won by the best total, so nobody can simply succeed.", n=test.n)
        result = test.versions[-1].result(whose.id)
        if result and result.outcome == "success":
            raise Refused("{name} has made #{n} already.", name=whose.name, n=test.n)
        return [Term("success", name, sources=(usage.n,))]
    return [Term("foretold", name, sources=(usage.n,))] if reaction == "replace the d20" else []


def _whose(answer: _Answer, test: Roll) -> Character:
    """The bearer's own part in the roll, or else the only one that there is."""
    cast = state.rollers(answer.draft.history, test)
    own = [who for who in cast if who.id in (bearer.id for bearer in answer.bearers)]
    if len(own or cast) > 1 and (answer.usage.power.reaction or answer.options.dice):
        raise Refused(
            "Several people rolled #{n}.", "Say whose roll with {targets}.",
            n=test.n, targets=Field("targets", (own or cast)[0].name),
        )  # fmt: skip
    return (own or cast)[0]


def _check_has_a_d20(revision: Revision) -> None:
    roll = revision.roll
    for before, after in zip(roll.call().attempts, revision.call.attempts, strict=True):
        result = roll.versions[-1].result(before.character)
        unknown = result and result.called_out is not None and not revision.redo
        if unknown and edge(before) != edge(after):
            raise Refused(
                "A total was called out for #{n}, so there is no d20 to compare.",
                "Give its faces with {amend} first.", n=roll.n, amend=Use("amend", roll.n),
            )  # fmt: skip


def _add_to_damage(answer: _Answer, phrases: Sequence[Phrase], dice_used: bool) -> bool:
    draft = answer.draft
    test, damage = answer.rolls
    assert test and damage
    had = {term.label for term in extras(damage.call().attempts[0])}
    their_own = test.called.weapon and test.roller in answer.usage.used.bearers
    if not their_own or answer.usage.used.name in had:
        return False
    # What it did to the attack may be about to strike this damage out.
    attack = draft.roll(test.n)
    if not attack.is_hit:
        return False
    if consequences.has_the_wrong_dice(draft.history, damage, attack):
        draft.warn(f"Add {answer.usage.used.name} yourself when the damage is rolled again.")
        return False
    if not (terms := added_to_damage(answer.lend(phrases, damage, passing=True), test.called)):
        return False
    (roller,) = state.rollers(draft.history, damage)
    change = _change(Options() if dice_used else answer.options, roller.name)
    revision = amendments.revise(draft, damage, change, Reaction({}, terms))
    amendments.record(draft, revision, answer.usage.n)
    return True
