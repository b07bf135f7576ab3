"""How everyone looks, which is public, and who lies senseless at no hit points."""

from bisect import bisect_left

from ledger import topics
from ledger.commands import voids
from ledger.commands.draft import Draft
from ledger.events import ConditionAdded, Looked, Voided
from ledger.projections.characters import Character
from ledger.projections.health import place
from ledger.reading import fights, state


def reconcile(draft: Draft) -> None:
    history, hurt = draft.history, topics.numbers(topics.HEALTH, draft.touched)
    for who in state.sheets(history, hurt | draft.introduced).values():
        true = fights.health(history, who)
        public = true if who.secret else fights.health(history.public(), who)
        if who.known and public.look and public.look != public.shown:
            draft.add(Looked(who.id, public.look))
        _senseless(draft, who, true.senseless, secret=who.secret or not public.senseless)


def _senseless(draft: Draft, who: Character, senseless: bool, secret: bool) -> None:
    held = [n for n, condition in who.conditions.items() if condition.at_zero]
    fitting = [n for n in held if senseless and (secret or n not in draft.history.secrets)]
    for n in held:
        if n not in fitting[:1]:
            draft.end(n, who.id)
    if senseless and not fitting:
        name = state.rulebook(draft.history).system.fights.at_zero
        draft.add(ConditionAdded(who.id, name, at_zero=True), secret=secret)


def reconcile_falls(draft: Draft) -> None:
    """Void each fall that a correction has shown never happened, and restore each that did."""
    if not any(isinstance(entry.event, Voided) for entry in draft.entries):
        return
    hurt = topics.numbers(topics.HEALTH, draft.touched)
    for who in state.sheets(draft.history, hurt).values():
        if not who.npc:
            _falls(draft, who)


def _falls(draft: Draft, who: Character) -> None:
    seen = draft.history.read(topics.character(who.id))
    falls = [
        entry
        for entry in seen.entries.values()
        if isinstance(entry.event, ConditionAdded) and entry.event.at_zero
    ]
    changes = draft.history.read(topics.health(who.id)).live if falls else []
    course = list(fights.health_course(who, changes))
    for fall in falls:
        so_far = bisect_left(course, fall.n, key=lambda step: place(step[0]))
        fell = so_far > 0 and course[so_far - 1][1].look in ("dying", "stable", "dead")
        void = seen.voids.get(fall.n)
        if not fell and not void:
            voids.follow(draft, [fall], f"{who.name} had hit points left after all")
        elif fell and void and isinstance(void.event, Voided) and void.event.follows:
            voids.follow(draft, [void], f"{who.name} had no hit points after all")
