"""Telling a roll that came from another tool."""

from ledger.dice.hand import sole_d20
from ledger.events import Noted, RollImported
from ledger.reports import sums
from ledger.reports.items import Correction, Participant, RollItem, ShownFace
from ledger.reports.page import Page
from ledger.reports.rolls import DOT
from ledger.words import plain, when


def faces(event: RollImported) -> tuple[ShownFace, ...]:
    return tuple(
        ShownFace(die.sides, die.face, "free", "imported", place in event.dropped)
        for place, die in enumerate(event.dice)
    )


def fate(event: RollImported) -> list[str]:
    """Fate dice are kept apart, since their faces are not numbered from 1."""
    return ["dF " + " ".join("-0+"[face + 1] for face in event.fate)] if event.fate else []


def item(page: Page, n: int, event: RollImported) -> RollItem:
    name = page.names.get(event.character) or event.speaker or "Someone"
    then = page.name(event.character) if event.character in page.names else name
    fell = faces(event)
    total = None if not event.total else float(event.total)
    total = int(total) if total is not None and total.is_integer() else total
    test = event.purpose or event.formula or "a roll"
    result = "total unknown" if total is None else f"total {total}"
    working = DOT.join(
        filter(None, [event.purpose and event.formula, sums.dice_text(fell), *fate(event), result])
    )
    kind = when(event.kind, f"{event.kind.replace('-', ' ')} ")
    where = DOT.join(filter(None, [f"imported {kind}from {event.source}", event.occasion]))
    person = Participant(
        id=n,
        character=name,
        name=then,
        text=plain(DOT.join([then, test, working, where])),
        test=test,
        working=working,
        formula=event.formula or None,
        verdict=[event.occasion] if event.occasion else [],
        faces=fell,
        natural=sole_d20(fell),
        total=total,
        rolled_total=total,
        origin="imported",
    )
    return RollItem(
        id=n,
        at=event.at,
        kind="imported",
        text=person.text,
        by=event.by,
        characters=[name],
        results=[person],
        session=event.session or None,
        imported_kind=event.kind or None,
        corrections=[
            Correction(later.n, "note", plain(later.event.text))
            for later in page.follow_ups.get(n, ())
            if isinstance(later.event, Noted) and later.n not in page.voids
        ],
        rolled_at=event.rolled_at or None,
        natural=person.natural,
        total=total,
        origin="imported",
        totals={name: total},
    )
