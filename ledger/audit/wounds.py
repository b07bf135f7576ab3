"""Checking that hit points follow from the rolls."""

from collections.abc import Iterator, Sequence, Set

from ledger.events import Amended, Called, DiceFell, Entry, HealthChanged, Overruled, Resolved
from ledger.kinds import kind_of
from ledger.projections.rolls import rolls
from ledger.reading import consequences
from ledger.reading.history import History
from ledger.reading.seen import Seen, seen

_GMS_WORD = ("set", "stable", "dead", "rest")


def faults(
    command: Sequence[Entry], before: History, after: History, unopened: Set[int]
) -> Iterator[tuple[int, str]]:
    touched = set()
    for entry in command:
        if type(event := entry.event) is DiceFell:
            continue
        match event:
            case HealthChanged() if not event.cause and event.change not in _GMS_WORD:
                yield entry.n, "it changes hit points with no roll behind it"
            case HealthChanged() if event.cause:
                touched.add(event.cause)
            case Called() if kind_of(event).moves or kind_of(event).uses == "life":
                touched.add(entry.n)
            case Amended() | Overruled() | Resolved() if event.call < command[0].n:
                touched.add(event.call)
    if not (touched := touched - unopened):
        return
    found = _with_related(command, after, touched)
    counting = rolls(found.live)
    for entry in command:
        cause = counting.get(getattr(entry.event, "cause", 0))
        if isinstance(entry.event, HealthChanged) and entry.event.cause in touched and not cause:
            yield entry.n, f"its cause, #{entry.event.cause}, is not a roll that counts"
    for roll in counting.values():
        call = roll.called
        if call.cause in counting and not consequences.is_hit(counting[call.cause]):
            yield roll.n, f"it is the damage of #{call.cause}, which is no hit"
        if {call.cause, call.half_for} & unopened or not (
            kind_of(call).moves or kind_of(call).uses == "life"
        ):
            continue
        every = [
            (it.n, it.event)
            for it in found.entries.values()
            if isinstance(it.event, HealthChanged) and it.event.cause == roll.n
        ]
        standing = [(n, it) for n, it in every if n not in found.voids]
        victims = {*call.victims, *(it.character for _, it in every)} - unopened
        then = before if roll.n > before.upto else after.at(roll.n - 1)
        due = {it.character: it for it in consequences.changes(then, roll, victims, counting)}
        for n, change in standing:
            ought = due.get(change.character)
            if change.character in unopened or (change.ruled and unopened):
                continue
            if not ought or (ought.change, ought.amount) != (change.change, change.amount):
                yield (
                    n,
                    f"it does not follow from #{roll.n}, which gives "
                    f"{ought.amount if ought else 'nothing'}",
                )
        if len({it.character for _, it in standing}) < len(standing):
            yield roll.n, "it counts twice for one victim"
        if due.keys() - {it.character for _, it in every} - unopened:
            yield roll.n, "what it does to hit points is not recorded"


def _with_related(command: Sequence[Entry], after: History, touched: set[int]) -> Seen:
    found, wanted, read = seen(command, "gm"), touched, set[int]()
    while True:
        calls = [(n, it.event) for n, it in found.entries.items() if isinstance(it.event, Called)]
        wanted = wanted | {m for n, it in calls for m in (n, it.cause, it.half_for) if m}
        if wanted == read or min(wanted) >= command[0].n:
            return found
        found, read = after.about(wanted), wanted
