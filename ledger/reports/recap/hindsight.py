"""What an evening changed or revealed of earlier ones. Last week's recap has been read already."""

from msgspec.structs import replace

from ledger import events
from ledger.events import Entry
from ledger.reports.page import Page
from ledger.reports.recap.beats import Beat, aside, secretly
from ledger.reports.recap.cast import Cast
from ledger.words import counted

_MOST = 4


def correction(page: Page, cast: Cast, entry: Entry, since: int) -> Beat | None:
    """If it corrects an entry before `since`."""
    event = entry.event
    targets = [n for n in event.corrects() if n < since and n in page.entries]
    if not targets:
        return None
    target, what = page.entries[targets[0]].event, page.mention(targets[0])
    if isinstance(target, events.Called) and target.victims:
        what += f" on {cast.crowd(target.victims)}"
    match event:
        case events.Voided() if isinstance(target, events.RuleNoted):
            text = f"No longer a house rule: {target.text}{aside(event.why)}"
        case events.Voided() if isinstance(target, events.Looked) and target.health == "dead":
            text = f"{page.name(target.character)} did not die after all"
        case events.Voided() if not event.follows:
            text = f"Taken back from before: {what}{aside(event.why)}"
        case events.Overruled() if isinstance(target, events.Called):
            # Of one roller, it need not say whose.
            plainly = event if target.attempts[1:] else replace(event, character=events.NOBODY)
            verdict = plainly.line(entry.n, page).removeprefix(f"Overrules #{event.call}")
            text = f"Overruled from before: {what}{verdict}"
        case events.Amended() if not event.power:
            text = f"Amended from before: {what}{aside(event.note)}"
        case _:
            return None
    return Beat(" ".join(text.split()) + secretly(entry.secret), entry.n)


def told(corrections: list[Beat]) -> list[Beat]:
    if len(corrections) <= _MOST:
        return corrections
    # Nothing matters more than that someone is alive.
    first = sorted(corrections, key=lambda beat: "did not die" not in beat.text)[: _MOST - 1]
    return [
        *first,
        Beat(f"And {counted(len(corrections) - len(first), 'more correction')} from before"),
    ]
