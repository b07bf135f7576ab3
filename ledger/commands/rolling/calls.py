"""Calling for a roll: checks, saves, groups, contests, initiative and free rolls."""

from collections.abc import Iterable

from ledger import inputs
from ledger.commands.characters import active
from ledger.commands.draft import Draft, decide
from ledger.commands.rolling import locks, recording
from ledger.commands.rolling.plans import check_faces, entered, plan, with_dice
from ledger.dice.faces import drawn
from ledger.dice.hand import Hand, Throw
from ledger.dice.notation import MAX_LENGTH
from ledger.events import NOBODY, Attempt, Called, CharacterIntroduced, Term
from ledger.kinds import MARKS
from ledger.projections.characters import Character
from ledger.reading import names, state
from ledger.rules.judgement import judge


@decide.register
def make(command: inputs.Call, draft: Draft) -> int:
    planned, options = plan(draft, command), command.options
    scene = planned.scene
    from_secret = recording.secrecy(draft.history, scene.cast)

    def is_secret(term: Term) -> bool:
        marked = options.hide_ruling and term.kind in MARKS
        return not options.secret and (marked or from_secret(term))

    call = with_dice(planned, recording.secrets_last(planned.call, is_secret))
    hands = {who.id: Hand(throw=planned.throws.get(who.id), draw=drawn) for who in scene.cast}
    for who, attempt in zip(scene.cast, call.attempts, strict=True):
        check_faces(planned.throws.get(who.id), attempt, who.name)
    verdict = judge(call, hands)
    if scene.defended and not any(face.role == "d20" for face in hands[scene.cast[1].id].faces):
        defender = scene.cast[1]
        if entered(planned.throws.get(defender.id)) and verdict.results[1].called_out is None:
            draft.warnings.append(f"{defender.name} needed no defence, so those dice are unused.")
            hands[defender.id].throw = None
    recording.check_all_used(draft, hands, {who.id: who.name for who in scene.cast})
    locks.warn_of_repeat(draft, call, scene.cast)

    public, ruling = call, None
    if not options.secret:
        introduce(draft, scene.cast)
        public, ruling = recording.split(
            call, is_secret, planned.hide_target, call.against in draft.history.secrets
        )
        for whole, shown in zip(call.attempts, public.attempts, strict=True):
            if whole.dice and whole.dice != scene.book.system.dice(public, shown):
                draft.warnings.append("A secret changed the dice, and the players can count them.")
    public = recording.commit_to(draft, public, ruling, verdict)
    n = draft.add(public, secret=options.secret, note=options.note)
    recording.record(draft, n, hands, verdict, bool(ruling), options.secret)
    recording.spend_in_secret(draft, call, public, n)
    return n


def introduce(draft: Draft, cast: Iterable[Character]) -> None:
    for who in cast:
        if not who.known:
            draft.add(CharacterIntroduced(who.id, who.name))


@decide.register
def free_roll(command: inputs.FreeRoll, draft: Draft) -> int:
    expression, name, secret = command.expression, command.character, command.secret
    cast = [] if name is None else [names.only(active(draft, [name]), name)]
    who = cast[0].id if cast else NOBODY
    call = Called(
        "roll",
        state.rulebook(draft.history).system.id,
        (Attempt(who),),
        session=state.current_session(draft.history),
        expression=" ".join(expression.split()) if len(expression) <= MAX_LENGTH else expression,
    )
    hands = {who: Hand(throw=Throw(dice=command.dice), draw=drawn)}
    verdict = judge(call, hands)
    recording.check_all_used(draft, hands, {who: expression})
    introduce(draft, [] if secret else cast)
    n = draft.add(call, secret=secret, note=command.note)
    recording.record(draft, n, hands, verdict, False, secret)
    return n
