"""Giving a waiting roll its dice."""

from dataclasses import replace

from ledger import inputs
from ledger.commands.draft import Draft, decide
from ledger.commands.fights import hits
from ledger.commands.rolling import recording
from ledger.commands.rolling.plans import check_faces, check_throw
from ledger.dice import damage, faces
from ledger.dice.supply import Throw
from ledger.errors import Advice, Field, Omit, Refused, Use, fields
from ledger.events import Attempt, NonceDrawn, WordGiven
from ledger.kinds import kind_of
from ledger.projections.characters import Character
from ledger.projections.rolls import Roll
from ledger.reading import names, state
from ledger.rules.judgement import hands_of, judge
from ledger.words import listed, within


@decide.register
def answer(command: inputs.AnswerCall, draft: Draft) -> int:
    roll, given = state.roll(draft.history, command.id), command.answer
    who, call = _answerer(draft, roll, given.character), roll.call()
    attempt = call.attempt(who.id)
    typed_in = given.dice is not None or given.total is not None
    if sum((typed_in, given.word is not None, given.decline)) > 1:
        raise Refused(
            "Give just one of {dice}, {total}, {word} and {decline}.",
            **fields("dice", "total", "word", "decline"),
        )
    if given.critical_die is not None:
        within(given.critical_die, 1, 6, Field("critical_die"))
    throw = Throw(
        dice=given.dice,
        called_out=given.total,
        natural=given.natural,
        final=given.final,
        critical_die=given.critical_die,
        declined=given.decline,
    )
    check_throw(throw)
    check_faces(throw, call, attempt, who.name)
    if given.word is not None:
        if given.critical_die is not None:
            raise Refused(
                "A word decides every die of a joint roll.",
                "Leave out {die}.",
                die=Omit("critical_die"),
            )
        throw = _joint(draft, attempt, given.word)
    if given.damage is not None and kind_of(call).uses != "attack":
        raise Refused("Only an attack has damage.", "Leave out {option}.", option=Omit("damage"))
    if given.damage is not None:
        damage.typed(str(given.damage))  # Before any die is drawn, so that no hit is thrown away.
    if given.natural is not None and kind_of(call).dice == "rules":
        state.rulebook(draft.history.at(roll.n)).allow("natural", Omit("natural"))
    hands = hands_of(roll, throws={who.id: throw}, draw=faces.drawn)
    verdict = judge(call, hands)
    recording.check_typed(draft, call, {who.id: hands[who.id]}, {who.id: who.name})
    if roll.results_secret and not roll.secret:
        draft.add(WordGiven(roll.n, who.id, attempt.nonce_entry or 0, throw.word))
    recording.record(
        draft, roll.n, hands, verdict,
        ruled=bool(call.ruling), secret=roll.results_secret, note=given.note,
    )  # fmt: skip
    hits.after_the_dice(draft, roll.n, given.damage)
    return roll.n


@decide.register
def witness(command: inputs.Witness, draft: Draft) -> int:
    roll = state.roll(draft.history, command.id)
    call, word = roll.call(), command.word
    awaited = [
        attempt
        for attempt in call.attempts
        if attempt.witnessed and attempt.character in roll.waiting()
    ]
    if not awaited:
        raise Refused("Roll #{n} is not waiting for a witness.", n=roll.n)
    throws = {
        attempt.character: Throw()
        if word is None
        else replace(_joint(draft, attempt, word), witness=draft.seat)
        for attempt in awaited
    }
    hands = hands_of(roll, throws=throws, draw=faces.drawn)
    verdict = judge(call, hands)
    recording.record(
        draft, roll.n, hands, verdict, ruled=bool(call.ruling), secret=roll.results_secret
    )
    hits.after_the_dice(draft, roll.n, None)
    return roll.n


def _joint(draft: Draft, attempt: Attempt, typed: str) -> Throw:
    word, n = faces.reduced(typed), attempt.nonce_entry or 0
    sealed = draft.history.about([n]).entries.get(n)
    if not sealed or not isinstance(sealed.event, NonceDrawn):
        raise Refused("The roll's nonce is not at hand.", "Use {dice}.", dice=Field("dice"))
    return Throw(word=word, nonce=bytes.fromhex(sealed.event.nonce), nonce_entry=n)


def _answerer(draft: Draft, roll: Roll, typed: str | None) -> Character:
    n = roll.n
    if not roll.waiting():
        raise Refused(
            "Roll #{n} is not waiting for dice.", "To change it, use {amend}.",
            n=n, amend=Use("amend", n),
        )  # fmt: skip
    waiting = list(state.sheets(draft.history, roll.waiting()).values())
    if not waiting:
        raise Refused(
            "Whoever #{n} is waiting for has been voided.", "Use {void}.", n=n, void=Use("void", n)
        )
    awaited = Advice("#{n} is waiting for {cast}.", n=n, cast=listed(who.name for who in waiting))
    if typed is not None:
        return names.only(names.among(typed, waiting, awaited, "waiting roll for"), typed)
    if len(waiting) > 1:
        who = Field("character", "NAME")
        raise Refused(awaited.text, "Say who answers with {who}.", who=who, **awaited.facts)
    return waiting[0]
