"""Calling for a roll: checks, saves, groups, contests, initiative and free rolls."""

from collections.abc import Iterable, Sequence

from ledger.commands import locks, recording
from ledger.commands.characters import active
from ledger.commands.draft import Draft
from ledger.commands.plans import MARKS, check_faces, plan, told, with_dice
from ledger.dice.faces import drawn
from ledger.dice.hand import Hand, Throw
from ledger.dice.notation import MAX_LENGTH
from ledger.events import NOBODY, Attempt, Called, CharacterIntroduced, RollKind, Term
from ledger.projections.characters import Character
from ledger.reading import names, state
from ledger.requests import Options
from ledger.rules.judgement import judge


def make(
    draft: Draft, kind: RollKind, parties: Sequence[tuple[str, str | None]], options: Options
) -> int:
    planned = plan(draft, kind, parties, options)
    scene = planned.scene
    sealed = recording.sealed_sources(draft.history, scene.cast)

    def hidden(term: Term) -> bool:
        marked = options.hide_ruling and term.kind in MARKS
        return not options.secret and (marked or not sealed.isdisjoint(term.sources))

    call = with_dice(planned, recording.secrets_last(planned.call, hidden))
    hands = {who.id: Hand(throw=planned.throws.get(who.id), draw=drawn) for who in scene.cast}
    for who, attempt in zip(scene.cast, call.attempts, strict=True):
        check_faces(planned.throws.get(who.id), attempt, who.name)
    verdict = judge(call, hands)
    if scene.defended and not any(face.role == "d20" for face in hands[scene.cast[1].id].faces):
        defender = scene.cast[1]
        if told(planned.throws.get(defender.id)) and verdict.results[1].called_out is None:
            draft.warnings.append(f"{defender.name} needed no defence, so those dice are unused.")
            hands[defender.id].throw = None
    recording.check_all_used(draft, hands, {who.id: who.name for who in scene.cast})
    locks.warn_of_repeat(draft, call, scene.cast)

    public, ruling = call, None
    if not options.secret:
        introduce(draft, scene.cast)
        public, ruling = recording.split(call, hidden, planned.hide_target, call.against in sealed)
        for whole, shown in zip(call.attempts, public.attempts, strict=True):
            if whole.dice and whole.dice != scene.book.system.dice(public, shown):
                draft.warnings.append("A secret changed the dice, and the players can count them.")
    public = recording.commit_to(draft, public, ruling, verdict)
    n = draft.add(public, secret=options.secret, note=options.note)
    recording.record(draft, n, hands, verdict, bool(ruling), options.secret)
    return n


def introduce(draft: Draft, cast: Iterable[Character]) -> None:
    for who in cast:
        if not who.known:
            draft.add(CharacterIntroduced(who.id, who.name))


def free_roll(
    draft: Draft,
    expression: str,
    name: str | None,
    dice: Sequence[int] | None,
    secret: bool,
    note: str,
) -> int:
    cast = [] if name is None else [names.only(active(draft, [name]), name)]
    who = cast[0].id if cast else NOBODY
    call = Called(
        "roll",
        state.rulebook(draft.history).system.id,
        (Attempt(who),),
        session=state.current_session(draft.history),
        expression=" ".join(expression.split()) if len(expression) <= MAX_LENGTH else expression,
    )
    hands = {who: Hand(throw=Throw(dice=dice), draw=drawn)}
    verdict = judge(call, hands)
    recording.check_all_used(draft, hands, {who: expression})
    introduce(draft, [] if secret else cast)
    n = draft.add(call, secret=secret, note=note)
    recording.record(draft, n, hands, verdict, False, secret)
    return n
