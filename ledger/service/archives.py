"""Restoring and auditing archives, and auditing a ledger as either viewer."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ledger.audit import Audit, audit
from ledger.audit.claims import Claims
from ledger.audit.findings import Findings
from ledger.audit.versions import dated, understood
from ledger.errors import Damaged, Field, Refused, Use
from ledger.events import CampaignStarted
from ledger.progress import Progress, counter
from ledger.proof import archive, chain
from ledger.proof.chain import Row
from ledger.reading.history import PAGE, History, readable
from ledger.store.opening import new_store, scratch_store
from ledger.store.rows import Store, batches


def restore(path: Path, location: str, progress: Progress | None, replace: bool) -> None:
    places: dict[int, int] = {}

    def rows() -> Iterator[Row]:
        for count, (place, row) in enumerate(archive.read(path), 1):
            places[count] = place
            places.pop(count - 2 * PAGE, None)
            if isinstance(row, str):
                raise Damaged(count, row)
            yield row

    advance = counter(progress, None)
    with new_store(location, replace=replace) as store:
        try:
            for batch in batches(chain.checked(rows()), PAGE):
                decoded = [dated(understood(row)) for row in batch]
                if decoded[0].n == 1 and not isinstance(decoded[0].event, CampaignStarted):
                    raise Damaged(1, "it does not start a campaign")
                store.append(batch, decoded)
                advance(len(batch))
        except Damaged as damage:
            raise Refused(
                "{path} is damaged at line {line}: {cause}.",
                "Nothing was restored. Export it again, or restore a copy of the lines before "
                "that one.",
                path=path,
                line=places[damage.n],
                cause=damage.cause,
            ) from None
        if not places:
            raise Refused(
                "{path} is empty.",
                "Make an archive with {export} and {format}.",
                export=Use("export"),
                path=path,
                format=Field("format", "jsonl"),
            )


def verify_archive(
    path: str | Path,
    receipts: Sequence[str] = (),
    *,
    receipt_files: Sequence[str | Path] = (),
    progress: Progress | None = None,
) -> Audit:
    """Run the whole audit on an archive, with no ledger at hand."""
    found = Findings()

    def rows() -> Iterator[Row]:
        n = 0
        for place, row in archive.read(Path(path)):
            if isinstance(row, str) and place == 1:
                raise Refused(
                    "Line 1 of {path}: {why}.",
                    "A ledger is verified with {db}.",
                    path=path,
                    why=row,
                    db=Field("db", "FILE"),
                )
            if isinstance(row, str):
                found.report(n + 1, f"line {place}: {row}")
            elif row.n <= n:
                found.report(row.n, f"line {place}: it is repeated or out of order")
            else:
                n = row.n
                yield row

    return _verify_rows(rows(), Claims.of(receipts, receipt_files), found, progress)


def verify_ledger(
    store: Store, history: History, claims: Claims, progress: Progress | None
) -> Audit:
    history = History(store.unchecked(), history.upto, history.view)
    if history.view == "player":
        # Exactly what a player would find, since it is done on what they would be given.
        opened = history.opened()
        rows = (row if row.n in opened else row.without_opening() for row in history.scan())
        return _verify_rows(rows, claims, Findings(), progress)
    from ledger.service import second_core  # So that no roll waits for it.

    def audit_from(first: int) -> Audit:
        advance = counter(progress, 2 * history.upto)
        return audit(history, claims, store.index(history.upto), Findings(), advance, first)

    return second_core.shared(store, history, audit_from)


def _verify_rows(
    rows: Iterable[Row], claims: Claims, found: Findings, progress: Progress | None
) -> Audit:
    """The audit looks back at earlier entries, so they go to a scratch database, not to memory."""
    advance = counter(progress, None)
    with scratch_store() as store:
        for batch in batches(rows, PAGE):
            store.append(batch, readable(batch))
            advance(len(batch))
        history = History(store.unchecked(), store.head()[0])
        return audit(history, claims, None, found, counter(progress, 2 * history.upto))
