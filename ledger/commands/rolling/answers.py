"""Giving a waiting roll its dice."""

from ledger import inputs
from ledger.commands.draft import Draft, decide
from ledger.commands.rolling import recording
from ledger.commands.rolling.plans import check_faces, check_throw
from ledger.dice import faces
from ledger.dice.hand import Throw
from ledger.errors import Field, Omit, Refused, fields
from ledger.events import NonceDrawn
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
    ways = (given.dice, given.total, given.word, given.decline or None)
    if sum(way is not None for way in ways) > 1:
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
        word, n = faces.reduced(given.word), attempt.nonce_entry or 0
        sealed = draft.history.about([n]).entries.get(n)
        if not sealed or not isinstance(sealed.event, NonceDrawn):
            raise Refused(
                "The nonce of #{n} is not at hand.", "Use {dice}.", n=roll.n, dice=Field("dice")
            )
        throw = Throw(word=word, nonce=bytes.fromhex(sealed.event.nonce), nonce_entry=n)
    if given.damage is not None and kind_of(call).uses != "attack":
        raise Refused("Only an attack has damage.", "Leave out {it}.", it=Omit("damage"))
    draft.damage = given.damage
    hands = hands_of(roll, throws={who.id: throw}, draw=faces.drawn)
    verdict = judge(call, hands)
    recording.check_typed(draft, call, {who.id: hands[who.id]}, {who.id: who.name})
    recording.record(draft, roll.n, hands, verdict, bool(call.ruling), roll.secret, given.note)
    return roll.n


def _answerer(draft: Draft, roll: Roll, typed: str | None) -> Character:
    if not roll.waiting():
        raise Refused(f"Roll #{roll.n} is not waiting for dice. To change it, use `amend`.")
    waiting = list(state.sheets(draft.history, roll.waiting()).values())
    if not waiting:
        raise Refused(f"Whoever #{roll.n} is waiting for has been voided. Use `void {roll.n}`.")
    awaited = f"#{roll.n} is waiting for {listed(who.name for who in waiting)}."
    if typed is not None:
        return names.only(names.among(typed, waiting, awaited, "waiting roll for"), typed)
    if len(waiting) > 1:
        raise Refused(
            "{awaited}",
            "Say who answers with {who}.",
            awaited=awaited,
            who=Field("character", "NAME"),
        )
    return waiting[0]
