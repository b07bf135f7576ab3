"""How everyone looks, which is public, and who lies senseless at no hit points."""

from collections.abc import Iterable, Sequence

from ledger import topics
from ledger.commands import striking
from ledger.commands.deeds import is_reconciled
from ledger.commands.draft import Draft
from ledger.commands.effects import conditions
from ledger.events import ConditionAdded, Ended, Entry, Looked
from ledger.projections.characters import Character
from ledger.reading import fights, state
from ledger.reading.history import History
from ledger.reading.linked import Linked
from ledger.reading.seen import Seen
from ledger.words import when


def reconcile(draft: Draft) -> None:
    history, hurt = draft.history, topics.numbers(topics.HEALTH, draft.touched)
    concerned = hurt | draft.introduced | _appearing(draft) | _still_lying(draft)
    for who in state.sheets(history, concerned).values():
        true = fights.health(history, who)
        public = true if who.secret else fights.health(history.public(), who)
        if public.look and public.look != public.shown and fights.in_view(history, who):
            draft.add(Looked(who.id, public.look))
        _senseless(draft, who, true.senseless, secret=who.secret or not public.senseless)


def _appearing(draft: Draft) -> set[int]:
    """Those who have come into the players' order. They may have been hurt while hidden."""
    if topics.FIGHT not in draft.touched:
        return set()
    was, now = (fights.fight(moment.public()) for moment in (draft.before, draft.history))
    return set(now.order if now else ()).difference(was.order if was else ())


def _still_lying(draft: Draft) -> set[int]:
    """Those whose fall a correction may have brought back, though they have hit points by now."""
    changed = topics.numbers(topics.CHARACTERS, draft.touched) if draft.corrects else set()
    return {
        who.id
        for who in state.sheets(draft.history, changed).values()
        if any(condition.at_zero for condition in who.conditions.values())
    }


def _senseless(draft: Draft, who: Character, senseless: bool, secret: bool) -> None:
    held = [n for n, condition in who.conditions.items() if condition.at_zero]
    fitting = [n for n in held if senseless and (secret or n not in draft.history.secrets)]
    for n in held:
        if n not in fitting[:1]:
            draft.end(n, who.id)
    if senseless and not fitting and not _is_kept_awake(draft.history, who):
        name = state.rulebook(draft.history).system.fights.at_zero
        conditions.record(draft, who, ConditionAdded(who.id, name, at_zero=True), secret)


def _is_kept_awake(history: History, who: Character) -> bool:
    """Whether the GM ended their last fall, and they have had no hit points since."""
    live = history.read(topics.character(who.id)).live
    last = [fall.n for fall in _falls(live)][-1:]
    return any(
        not is_reconciled(history, ending)
        and not fights.Course.of(history, who).waking_after(ending.n)
        for ending in live
        if isinstance(ending.event, Ended) and ending.event.target in last
    )


def _falls(entries: Iterable[Entry]) -> list[Entry]:
    return [
        entry
        for entry in entries
        if isinstance(entry.event, ConditionAdded) and entry.event.at_zero
    ]


def reconcile_the_past(draft: Draft, _: Linked) -> None:
    """Void the looks and falls that were never so after all, and restore those that were."""
    if not draft.corrects:
        return
    history, hurt = draft.history, topics.numbers(topics.HEALTH, draft.touched)
    for who in state.sheets(history, hurt).values():
        true, public = (fights.Course.of(view, who) for view in (history, history.public()))
        # Of a sheet that was never secret, no secret may decide what the players are told.
        was_secret = history.fetch([who.id])[0].sealed
        courses = [] if who.secret else [public]
        _past_looks(draft, who, [*courses, true] if was_secret else courses)
        if not who.npc:
            _past_falls(draft, who, true, true if was_secret else public)


def _past_looks(draft: Draft, who: Character, courses: Sequence[fights.Course]) -> None:
    seen = draft.history.read(topics.health(who.id))
    for entry in seen.entries.values():
        if isinstance(said := entry.event, Looked):
            was_so = any(course.look_before(entry.n) == said.health for course in courses)
            why = f"{who.name} was {when(not was_so, 'not ')}{said.health} after all"
            striking.follow_suit(draft, seen, [entry], was_so, why)


def _past_falls(draft: Draft, who: Character, true: fights.Course, told: fights.Course) -> None:
    seen = draft.history.read(topics.character(who.id))
    ended = {entry.event.target for entry in seen.live if isinstance(entry.event, Ended)}
    for fall in _falls(seen.entries.values()):
        course = true if fall.sealed else told
        fell = course.look_before(fall.n) in fights.FALLEN
        # While it lasts, the truth decides it, since the players would see it end anyway.
        if fall.n not in ended and true.look_before(fall.n) not in fights.FALLEN:
            fell = False
        why = f"{who.name} had {'no hit points' if fell else 'hit points left'} after all"
        striking.follow_suit(draft, seen, [fall], fell, why)
        _waking(draft, seen, who, fall, course.waking_after(fall.n) if fell else 0)


def _waking(draft: Draft, seen: Seen, who: Character, fall: Entry, woke: int) -> None:
    """Say when they came round, if that was before a hit that took them for helpless."""
    hits = draft.history.read(topics.criticals(fall.n)).entries if woke else {}
    due = woke if any(n > woke for n in hits) else 0
    said = {
        entry.event.place: entry
        for entry in seen.live
        if isinstance(entry.event, Ended) and entry.event.target == fall.n and entry.event.place
    }
    stale = [entry for place, entry in said.items() if place != due]
    striking.follow(draft, stale, f"{who.name} did not come round then after all")
    if due and due not in said:
        draft.add(Ended(fall.n, who.id, place=due), secret=fall.secret)
