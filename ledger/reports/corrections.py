"""What was changed about a roll after its dice were seen."""

from msgspec.structs import replace

from ledger.events import Amended, Overruled, PowerUsed, Resolved
from ledger.kinds import kind_of
from ledger.projections.rolls import Roll
from ledger.reports.items import Correction
from ledger.reports.page import Page
from ledger.rules.judgement import with_totals
from ledger.words import plain, when


def as_rolled(roll: Roll) -> Roll:
    first = roll.versions[0]
    return replace(roll, versions=(first,), verdict=first.resolution, overrulings=())


def corrections(page: Page, roll: Roll) -> list[Correction]:
    found = []
    for index, version in enumerate(roll.versions[1:]):
        event = version.event
        assert isinstance(event, Amended)
        was = _summary(page, roll, with_totals(roll, index))
        if isinstance(page.event(event.power), PowerUsed):
            text = f"Changed by {page.mention(event.power)}, from {was}"
            found.append(Correction(version.n, "power", plain(text)))
        else:
            text = f"{_verb(event)} by #{version.n}, from {was}"
            text += when(event.note, f": {event.note}")
            found.append(Correction(version.n, "amendment", plain(text)))
    judged = replace(roll, verdict=roll.versions[-1].resolution)
    for entry in roll.overrulings:
        assert isinstance(entry.event, Overruled)
        was = _summary(page, roll, with_totals(judged))
        text = f"Overruled by #{entry.n}, from {was}: {entry.event.why}"
        found.append(Correction(entry.n, "overruling", plain(text)))
    return found


def _verb(amendment: Amended) -> str:
    if "mistyped" in amendment.rerolls.values():
        return "Corrected for a typing slip"
    return "Rerolled" if amendment.rerolls else "Amended"


def _summary(page: Page, roll: Roll, verdict: Resolved | None) -> str:
    if verdict is None:
        return "no result"
    said = []
    for result in verdict.results:
        who = when(len(verdict.results) > 1, page.name(result.character))
        total = when(result.total is not None, str(result.total))
        kind = kind_of(roll.called)
        word = when(kind.against != "rivals", result.degree) or kind.word(result.outcome or "")
        outcome = when(word, f"({word})" if total else word)
        said.append(" ".join(filter(None, [who, total, outcome])) or "no outcome")
    return ", ".join(said) + when(verdict.target is not None, f" against {verdict.target}")
