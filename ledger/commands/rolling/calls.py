"""Calling for a roll: checks, saves, groups, contests, initiative and free rolls."""

import dataclasses
from collections.abc import Iterable
from datetime import datetime, timedelta
from itertools import takewhile

from msgspec.structs import replace

from ledger import inputs, topics
from ledger.commands.characters import active, as_known
from ledger.commands.draft import Draft, decide
from ledger.commands.rolling import locks, orders, recording, saved
from ledger.commands.rolling.attempts import Occasion, declared
from ledger.commands.rolling.plans import (
    Plan,
    check_callable,
    check_faces,
    check_options,
    entered,
    plan,
    throws_of,
    with_dice,
)
from ledger.dice import damage, notation
from ledger.dice.faces import drawn
from ledger.dice.hand import Hand
from ledger.dice.supply import Throw
from ledger.errors import Doubtful, Field, Omit, Refused
from ledger.events import Attempt, Called, CharacterIntroduced, Resolved, Term
from ledger.kinds import FREE, kind_of
from ledger.projections.characters import THE_GM, Character
from ledger.reading import state
from ledger.rules.judgement import judge
from ledger.words import within

MAX_REPEATS = 100

LATELY = timedelta(minutes=10)


@decide.register
def make(command: inputs.Call, draft: Draft) -> int:
    command = orders.in_full(draft, command)
    planned = plan(draft, command)
    if not command.hidden:
        return place(planned)
    if planned.occasion.kind.against != "order":
        raise Refused("Only initiative has {hidden}.", hidden=Omit("hidden"))
    hidden = orders.hidden(planned.occasion, planned.call.bands, command.hidden)
    seen = {who.id for who in planned.occasion.cast} - hidden
    if not seen:
        return place(_in_secret(planned))
    n = place(_narrowed(planned, seen))
    fight = "again" if command.again else "join"
    place(_in_secret(_narrowed(planned, hidden)).with_call(fight=fight))
    return n


def _narrowed(planned: Plan, kept: set[int]) -> Plan:
    cast = [who for who in planned.occasion.cast if who.id in kept]
    attempts = tuple(attempt for attempt in planned.call.attempts if attempt.character in kept)
    occasion = dataclasses.replace(planned.occasion, cast=cast)
    bands = {band: members for band, members in planned.call.bands.items() if members[0] in kept}
    return dataclasses.replace(planned, occasion=occasion).with_call(attempts=attempts, bands=bands)


def _in_secret(planned: Plan) -> Plan:
    """A secret roll waits for nobody."""
    options = dataclasses.replace(planned.occasion.options, secret=True, call=False)
    throws = {who.id: planned.throws.get(who.id, Throw()) for who in planned.occasion.cast}
    occasion = dataclasses.replace(planned.occasion, options=options)
    return dataclasses.replace(planned, occasion=occasion, throws=throws)


def place(planned: Plan) -> int:
    occasion, draft, options = planned.occasion, planned.occasion.draft, planned.occasion.options
    lent = (entry.n for entry in draft.pending if entry.secret)
    from_secret = recording.secrecy(draft.history, occasion.cast, lent)

    def is_secret(term: Term) -> bool:
        marked = planned.hide_target and term.kind in recording.OF_THE_TARGET
        return not options.secret and (marked or from_secret(term))

    call = with_dice(planned, recording.secrets_last(planned.call, is_secret))
    call = replace(call, blind=options.blind, own=_own(draft, call))
    hands = {who.id: Hand(throw=planned.throws.get(who.id), draw=drawn) for who in occasion.cast}
    for who, attempt in zip(occasion.cast, call.attempts, strict=True):
        check_faces(planned.throws.get(who.id), call, attempt, who.name)
    verdict = judge(call, hands)
    if occasion.defended:
        _spare_the_defence(planned, hands[occasion.cast[1].id], verdict)
    recording.check_typed(draft, call, hands, {who.id: who.name for who in occasion.cast})
    if options.call and verdict.status != "waiting" and any(map(entered, planned.throws.values())):
        draft.doubts.append(Doubtful("The dice are typed in already, so nobody would be asked."))
    locks.warn_of_repeat(draft, call, occasion.cast)

    public, ruling = call, None
    if not options.secret:
        members = [who for band in call.bands.values() for who in band]
        introduce(draft, [*occasion.cast, *state.sheets(draft.history, members).values()])
        public, ruling = recording.split(
            call, is_secret, planned.hide_target, call.against in draft.history.secrets
        )
        if recording.shows_in_the_dice(call, public):
            draft.warn("A secret changed the dice, and the players can count them.")
    public = recording.commit_to(draft, public, ruling, verdict)
    n = draft.add(public, secret=options.secret, note=options.note)
    unseen = options.secret or options.blind
    recording.record(draft, n, hands, verdict, ruled=bool(ruling), secret=unseen)
    recording.spend_in_secret(draft, call, public, n)
    recording.use_up(draft, recording.used_by(call), occasion.in_force, n)
    return n


def _spare_the_defence(planned: Plan, hand: Hand, verdict: Resolved) -> None:
    defender = planned.occasion.cast[1]
    if entered(planned.throws.get(defender.id)) and verdict.results[1].total is None:
        planned.occasion.draft.warn(f"{defender.name} needed no defence, so those dice are unused.")
        hand.supply.throw = None


def _own(draft: Draft, call: Called) -> int:
    """How often the player has lately started this same roll, so that trying again shows."""
    if not draft.seat or call.cause:
        return 0

    def test(call: Called) -> object:
        return call.kind, call.expression, call.attempts[0].skill or call.attempts[0].ability

    since = datetime.fromisoformat(draft.at or "9999-01-01T00:00Z") - LATELY
    earlier = (entry.event for entry in draft.history.public().backwards(topics.own(draft.seat)))
    lately = takewhile(lambda event: datetime.fromisoformat(event.at) > since, earlier)
    again = [event for event in lately if isinstance(event, Called) and test(event) == test(call)]
    by_choice = kind_of(call).uses in ("skill", "save", "nothing")
    return 1 + (len(again) if by_choice and not (call.concentration or call.power) else 0)


def introduce(draft: Draft, cast: Iterable[Character]) -> None:
    met = draft.introduced
    for who in cast:
        if not who.known and who.id not in met:
            draft.add(CharacterIntroduced(who.id, who.name, who.ally, who.band))
            met.add(who.id)


@decide.register
def free_roll(command: inputs.FreeRoll, draft: Draft) -> int:
    options, book = command.options, state.rulebook(draft.history)
    check_options(book, FREE, options)
    cast = [THE_GM] if command.character is None else active(draft, [command.character])
    known = saved.find(draft.history, command.expression, as_known(draft, cast[0]))
    if known and (found := saved.find(draft.history, command.expression, cast[0])):
        expression, label = damage.as_notation(found.expression), found.name
        cast = [found.owner] if command.character is None else cast
        options = dataclasses.replace(options, secret=options.secret or found.secret)
    else:
        expression, label = notation.typed(command.expression), ""
    check_callable(options, cast)
    within(command.repeat, 1, MAX_REPEATS, Field("repeat"))
    if command.repeat > 1 and (options.dice or options.total):
        raise Refused(
            "Physical dice are for one roll.", "Leave out {option}.", option=Omit("repeat")
        )
    occasion = Occasion(draft, book, FREE, cast, {}, options)
    call = Called(
        FREE.name,
        book.system.id,
        tuple(Attempt(who.id, terms=tuple(declared(occasion, who))) for who in cast),
        session=state.current_session(draft.history),
        expression=expression,
        label=label,
    )
    numbers = [place(Plan(occasion, call, throws_of(occasion))) for _ in range(command.repeat)]
    return numbers[0]
