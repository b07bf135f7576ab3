"""What follows from a command once its own entries are in.

Each step compares what ought to stand with what does, and drafts the difference. So an answer, an
amendment, an overruling and a void all come out right with no case of their own.
"""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from ledger.commands import circumstances, voids
from ledger.commands.draft import Draft
from ledger.commands.fights import health, turns
from ledger.dice.hand import Throw
from ledger.events import (
    Amended,
    Called,
    ConditionAdded,
    DiceFell,
    Ended,
    Entry,
    HealthChanged,
    Looked,
    NonceDrawn,
    Overruled,
    Resolved,
    Revealed,
    Voided,
)
from ledger.kinds import kind_of
from ledger.projections.rolls import Roll, rolls
from ledger.reading import consequences, fights, state, topics
from ledger.reading.consequences import is_critical, is_hit
from ledger.reading.history import PAGE
from ledger.reading.seen import Seen, seen
from ledger.requests import Options


def _numbers(draft: Draft, prefix: str) -> set[int]:
    return {int(it[len(prefix) :]) for it in draft.stirred if it.startswith(prefix)}


def _touched(draft: Draft) -> tuple[Seen, dict[int, Roll]]:
    """The rolls that this command made or changed, and those that they go with."""
    changes = any(
        isinstance(it.event, Resolved | Amended | Overruled | Voided | Revealed)
        for it in draft.entries
    )
    earlier = {n for n in _numbers(draft, "#") if n < draft.cmd} if changes else set()
    found = seen(draft.entries, "gm")
    numbers = earlier | {it.n for it in draft.entries if isinstance(it.event, Called)}
    # So many can only be an import, which moves nothing.
    while earlier and len(earlier) < PAGE:
        found = draft.history.about(numbers)
        calls = [(n, it.event) for n, it in found.entries.items() if isinstance(it.event, Called)]
        earlier = {m for n, it in calls for m in (n, it.cause, it.half_for) if m} - numbers
        numbers |= earlier
    return found, rolls(found.live)


def _caused(found: Seen, n: int) -> list[Entry]:
    return [it for it in found.live if getattr(it.event, "cause", 0) == n]


def _hits(draft: Draft) -> None:
    """Damage rests on its attack."""
    found, touched = _touched(draft)
    for attack in (it for it in touched.values() if kind_of(it.called).uses == "attack"):
        dealt = [touched[it.n] for it in _caused(found, attack.n) if it.n in touched]
        # Where a critical rolls the dice twice, it is another roll.
        stale = [
            found.entries[it.n]
            for it in dealt
            if not is_hit(attack)
            or (it.called.settings and it.called.critical != is_critical(attack))
        ]
        voids.follow(draft, stale, f"#{attack.n} is no longer that hit")
        if not is_hit(attack):
            if draft.damage is not None:
                draft.warnings.append("It is no hit, so the damage is unused.")
        elif len(stale) == len(dealt):
            _settle(draft, attack)


def _settle(draft: Draft, attack: Roll) -> None:
    fell = [it.event for it in attack.versions[-1].parts if isinstance(it.event, DiceFell)]
    just_rolled = len(attack.versions) == 1 and fell and fell[0].cmd == draft.cmd
    if draft.damage is not None:
        health.settle(draft, attack, draft.damage, Options())
    elif just_rolled and fell[0].origin != "entered" and attack.call().expression:
        held = draft.history.fetch([fell[0].nonce_entry] if fell[0].nonce_entry else [])
        throws = (
            Throw(
                word=fell[0].word,
                nonce=bytes.fromhex(it.event.nonce),
                nonce_entry=it.n,
                follows=True,
                witness=fell[0].witness,
            )
            for it in held
            if isinstance(it.event, NonceDrawn)
        )
        health.settle(draft, attack, None, Options(), next(throws, None))
    else:
        draft.warnings.append(f"#{attack.n} hits, and its damage is owed. Use `damage`.")


def _wounds(draft: Draft) -> None:
    found, touched = _touched(draft)
    for roll in touched.values():
        kind = kind_of(roll.called)
        if not kind.moves and kind.uses != "life":
            continue
        every = [
            it
            for it in found.entries.values()
            if isinstance(it.event, HealthChanged) and it.event.cause == roll.n
        ]
        latest = {getattr(it.event, "character", 0): it for it in every}
        standing = {
            getattr(it.event, "character", 0): it for it in every if it.n not in found.voids
        }
        # The GM may strike one victim's share by itself.
        spared = {
            who
            for who, it in latest.items()
            if who not in standing and not getattr(found.voids[it.n].event, "follows", 0)
        }
        victims = dict.fromkeys([*roll.called.victims, *latest, *draft.unnamed])
        then = draft.before if roll.n >= draft.cmd else draft.history.at(roll.n - 1)
        due = [
            it
            for it in consequences.changes(then, roll, victims, touched)
            if it.character not in spared
        ]
        _rewrite(draft, roll, due, standing)
        if kind.uses == "life":
            _strain(draft, roll, found)


def _rewrite(
    draft: Draft, roll: Roll, due: Sequence[HealthChanged], standing: dict[int, Entry]
) -> None:
    sheets = state.sheets(draft.history, [it.character for it in due])
    stale, fresh = dict(standing), []
    for change in (it for it in due if it.character in sheets):
        who, old = sheets[change.character], standing.get(change.character)
        if old and isinstance(old.event, HealthChanged):
            if (old.event.change, old.event.amount) == (change.change, change.amount):
                del stale[who.id]
                continue
            change = replace(change, place=old.event.place or old.n)
        elif fights.health(draft.history, who).maximum is None:
            draft.warnings.append(
                f"{who.name} has no hit points on the sheet. It is recorded, and will count "
                "once they do."
            )
        fresh.append((change, who.secret or (roll.secret and not roll.called.veiled)))
    voids.follow(draft, list(stale.values()), f"#{roll.n} was changed")
    draft.add_all(fresh)


def _strain(draft: Draft, save: Roll, found: Seen) -> None:
    """A death save's natural 1 brings a level each of fatigue and strife."""
    # A circumstance that the save used up names no character.
    had = [
        it
        for it in _caused(found, save.n)
        if isinstance(it.event, ConditionAdded | Ended) and it.event.character
    ]
    if save.called.settings.get("death-save-one") or not consequences.fumbled(save):
        voids.follow(draft, had, f"#{save.n} was changed")
        return
    for result in save.verdict.results if save.verdict else ():
        if result.critical == "failure" and not any(
            getattr(it.event, "character", 0) == result.character for it in had
        ):
            for who in state.sheets(draft.history, [result.character]).values():
                for name in ("fatigue", "strife"):
                    circumstances.deepen(draft, who, name, save.secret, save.n)


def _looks(draft: Draft) -> None:
    """How everyone looks is public. A player character at no hit points is unconscious."""
    history, public = draft.history, draft.history.public()
    for who in state.sheets(history, _numbers(draft, topics.HEALTH) | draft.introduced).values():
        true = fights.health(history, who)
        shown = true if who.secret else fights.health(public, who)
        if who.known and shown.word and shown.word != shown.shown:
            draft.add(Looked(who.id, shown.word))
        senseless = [n for n, it in who.conditions.items() if it.at_zero]
        if true.word not in ("dying", "stable"):
            for n in senseless:
                draft.end(n, who.id)
        elif not senseless:
            secret = who.secret or shown.word not in ("dying", "stable")
            draft.add(ConditionAdded(who.id, "unconscious", at_zero=True), secret=secret)


def _order(draft: Draft) -> None:
    found, touched = _touched(draft)
    calls = [
        n for n, it in found.entries.items() if isinstance(it.event, Called) and it.event.fight
    ]
    if calls:
        turns.reorder(draft, calls, next((touched[n] for n in calls if n >= draft.cmd), None))


STEPS: Sequence[Callable[[Draft], None]] = (_hits, _wounds, _looks, _order)
