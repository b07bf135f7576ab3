"""The audit: all that can be checked of a ledger without trusting the GM. No database code."""

from array import array
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby

from ledger import events
from ledger.audit.claims import Claims
from ledger.audit.findings import Findings, Problem, Unchecked, Witnessed
from ledger.audit.interventions import Intervention, interventions, summary
from ledger.audit.recent import Recent
from ledger.audit.versions import understood
from ledger.errors import Damaged, Newer
from ledger.events import Entry
from ledger.proof import chain
from ledger.proof.chain import Row
from ledger.reading.history import History, pages, readable
from ledger.words import counted, plain


@dataclass(frozen=True)
class Audit:
    """`sealed` counts the entries that could not be opened. `text` sums up for a person."""

    ok: bool
    entries: int
    sealed: int
    problems: list[Problem]
    unchecked: Unchecked
    proved_up_to: int | None
    text: str
    interventions: list[Intervention]
    witnessed: Witnessed


def audit(
    history: History,
    claims: Claims,
    index: Iterable[tuple[str, int]] | None,
    found: Findings,
    advance: Callable[[int], None],
    judging_from: int = 1,
) -> Audit:
    """Without an `index` to check, the history's own is taken to be freshly made.

    The rolls of commands before `judging_from` are left to `vouches_for`.
    """
    from ledger.audit.record import FORGED, Record  # So that play does not wait for it to load.

    history = replace(history, rows=Recent(history.rows))
    count = _chain(history, index, found, advance)
    judged = history.at(_before_command(history, found.newer.n)) if found.newer else history
    record = Record(judged, found, judging_from)
    for command in _commands(judged, advance):
        record.check(command)
    record.finish()
    claims, later = claims.as_of(history)
    proved = claims.check(history, found)
    problems = sorted(dict.fromkeys(found.problems), key=lambda problem: problem.entry)
    upto, sealed = None if problems else proved, len(found.unopened)
    noticed, listed = record.noticed, list[Intervention]()
    # What cannot be told has been reported as a problem.
    with suppress(*FORGED if problems else ()):
        listed += interventions(judged, noticed.called | noticed.changed, claims.answered(judged))
    text = [
        _summary(count, problems, upto, found),
        *_remarks(found, claims, later),
        *summary(listed, noticed.called),
    ]
    ok = not problems and not found.newer
    return Audit(
        ok, count, sealed, problems, found.unchecked, upto, "\n".join(text), listed, found.witnessed
    )


def vouches_for(history: History, before: int) -> bool:
    """Whether nothing is wrong with any command that starts before that entry."""
    from ledger.audit.record import Record

    history, found = replace(history, rows=Recent(history.rows)), Findings()
    history.read_books(history.upto)
    record = Record(history, found)
    for command in _commands(history, lambda _: None):
        if command[0].n >= before or found.problems:
            break
        record.check(command)
    return not found.problems


def _remarks(found: Findings, claims: Claims, later: int) -> Iterator[str]:
    """`later` counts the receipts that are newer than the archive."""
    if found.newer:
        yield (
            f"Entry {found.newer.n} needs a newer version ({plain(found.newer.what)}). From there"
            " on, only the chain, seals and receipts were checked: upgrade campaign-ledger."
        )
    elif (heard := sum(word.delivered for word in claims.words)) and not found.problems:
        yield f"{counted(heard, 'joint roll')} had the very word that was kept."
    if offered := found.witnessed.joint + found.witnessed.drawn:
        yield (
            f"Of {counted(offered, 'roll')} by NPCs, {found.witnessed.joint:,} had a player as "
            f"witness, and {found.witnessed.drawn:,} did not."
        )
    if later:
        yield (
            f"{counted(later, 'receipt')} came after this archive was downloaded. A fresh one "
            "would cover them."
        )


def _before_command(history: History, n: int) -> int:
    """Where to stop judging. The command just before `n` may be only the start of one."""
    earlier = history.fetch([n - 1])
    return earlier[0].event.cmd - 1 if earlier else n - 1


def _commands(history: History, advance: Callable[[int], None]) -> Iterator[list[Entry]]:
    for _, command in groupby(_entries(history, advance), lambda entry: entry.event.cmd):
        yield list(command)


def _entries(history: History, advance: Callable[[int], None]) -> Iterator[Entry]:
    for page in pages(history.rows, 1, history.upto):
        yield from readable(page)
        advance(len(page))


def _chain(
    history: History,
    index: Iterable[tuple[str, int]] | None,
    found: Findings,
    advance: Callable[[int], None],
) -> int:
    n, count, previous = 0, 0, chain.GENESIS
    # One number for each entry's topics keeps a million entries in 8 MB.
    digests = array("q", [0])
    for page in pages(history.rows, 1, history.upto):
        decoded = []
        for row in page:
            if fault := chain.fault(row, n, previous):
                found.report(row.n, fault)
            decoded += _read(row, found)
            n, count, previous = row.n, count + 1, row.hash
        if index is not None and n == count:
            digests.extend([0] * len(page))
            for topic, at in events.index(decoded, history.fetch):
                digests[at] ^= hash(topic)
        advance(len(page))
    for topic, at in index or ():
        if 0 <= at < len(digests):
            digests[at] ^= hash(topic)
    for at, digest in enumerate(digests[: found.newer.n] if found.newer else digests):
        if digest:
            found.report(at, "the topic index is wrong about it: `rebuild` mends the index")
    if not count:
        found.report(1, "there are no entries")
    return count


def _read(row: Row, found: Findings) -> list[Entry]:
    """Its entry, unless that cannot be understood."""
    if row.opening is not None:
        found.report(row.n, chain.opening_fault(row))
    try:
        return [understood(row)]
    except Newer as newer:
        found.newer = found.newer or newer
    except Damaged as damage:
        found.report(row.n, damage.cause)
    return []


def _summary(count: int, problems: list[Problem], proved: int | None, found: Findings) -> str:
    sealed, unchecked = len(found.unopened), found.unchecked
    entries = counted(count, "entry", "entries")
    if problems:
        lines = [f"{counted(len(problems), 'problem')} in {entries}."]
    elif found.newer:
        held = f", unchanged up to entry {proved}" if proved else ""
        lines = [f"{entries} in an unbroken chain{held}, but not all could be checked."]
    elif proved is None:
        lines = [
            f"{entries}, internally consistent.",
            "Only a receipt can show that the history was not rewritten.",
        ]
    else:
        lines = [
            f"{entries}, consistent, and unchanged up to entry {proved}, as the receipt shows."
        ]
        if proved < count:
            lines.append("No receipt covers the entries after that.")
    left = {
        counted(sealed, "sealed entry", "sealed entries"): sealed,
        f"{counted(unchecked.rolls, 'roll')} resting on something sealed": unchecked.rolls,
        f"{counted(unchecked.wounds, 'wound')} resting on something sealed": unchecked.wounds,
        f"{counted(unchecked.waiting, 'call')} left waiting": unchecked.waiting,
        f"{counted(unchecked.declined, 'roll')} declined": unchecked.declined,
        f"{counted(unchecked.voided, 'call')} voided": unchecked.voided,
    }
    if any(left.values()):
        lines.append(f"Not checked: {', '.join(what for what, some in left.items() if some)}.")
    return "\n".join(lines)
