"""One row for each participant's roll, for a spreadsheet."""

import codecs
import csv
import io
import re
from collections.abc import Iterator, Sequence

from ledger.export.story import Story
from ledger.kinds import kind_of
from ledger.reading import fights
from ledger.reading.vitals import Vitals
from ledger.reports import sums
from ledger.reports.items import Participant, RollItem, TurnItem
from ledger.reports.page import Page
from ledger.words import plain

COLUMNS = (
    "id", "session", "time", "kind", "character", "ability", "skill", "task", "formula", "faces",
    "kept_face", "terms", "total", "target", "outcome", "critical", "origin", "secret", "voided",
    "void_reason", "note", "rolled_total", "rolled_outcome", "corrections",
    "public_total", "victims", "damage", "imported_kind", "degree", "round", "hp_left",
)  # fmt: skip
# After a semicolon too, since in much of the world that is where Excel starts a new cell.
_FORMULA = re.compile(r'(?:^|;)(?=[ "]*[-=+@＝＋－＠])')


def render(story: Story) -> Iterator[bytes]:
    # Excel takes a file for UTF-8 only if it starts with the mark.
    yield codecs.BOM_UTF8 + _line(COLUMNS)
    history, vitals = story.history, Vitals(story.history)
    under_way = fights.fight(history.at(story.session.first)) if story.session else None
    round = under_way and under_way.round
    for page, item in story.paged():
        if isinstance(item, TurnItem) and not item.voided:
            round = item.round
        elif item.kind == "rest" and not item.voided:
            round = None  # Even if nobody said that the fight was over.
        elif isinstance(item, RollItem):
            for person in item.results:
                left = None if item.voided else _hp_left(vitals, page, item, person)
                yield _line([*_row(item, person), round, left])


def _hp_left(vitals: Vitals, page: Page, item: RollItem, person: Participant) -> int | str | None:
    """Of those whom it was at, or of whoever saved against death or a power."""
    if (roll := page.rolls.get(item.id)) is None:
        return None
    uses = kind_of(item).uses
    cast = list(roll.called.victims)
    if uses == "life" or (uses == "save" and roll.called.power):
        cast = [who for who in roll.called.involves() if page.names.get(who) == person.character]
    if cast and uses == "save":
        # The players cannot tell which roll a sealed NPC's wounds came from, only which command.
        decided = max([roll.n, *(part.n for part in roll.versions[0].parts)])
        after = {who: vitals.at(who, page.history.command_end(decided)) for who in cast}
    else:
        after = {who: vitals.after_roll(who, item.id) for who in cast}
    left = {who: now.hp for who, now in after.items() if now and now.hp is not None}
    if len(cast) == 1:
        return left.get(cast[0])
    return ", ".join(f"{page.name_now(who)}: {hp}" for who, hp in left.items())


def _row(item: RollItem, person: Participant) -> list[object]:
    terms = (
        f"{term.label} {sums.amount(term).rstrip(':') or f'({term.kind})'}"
        for term in person.terms
        if person.called_out is None or term.kind not in ("ability", "proficiency")
    )
    called_out = [] if person.called_out is None else [f"called out {person.called_out}"]
    task = item.task or item.label
    formula = None if person.ability or person.skill else person.test
    if person.formula and person.formula != person.test:
        task, formula = person.test, person.formula
    return [
        item.id, item.session, item.rolled_at, item.kind, person.character and person.name,
        person.ability, person.skill, task, formula,
        sums.dice_text(person.faces), person.natural, "; ".join([*called_out, *terms]),
        person.total, person.target,
        person.outcome or (None if person.status == "decided" else person.status),
        person.critical, person.origin, _yes(item.secret), _yes(item.voided), item.void_reason,
        item.note, person.rolled_total, person.rolled_outcome,
        "; ".join(correction.text for correction in item.corrections), person.public_total,
        ", ".join(item.victims), item.damage, item.imported_kind, person.degree,
    ]  # fmt: skip


def _yes(flag: bool) -> str:
    return "yes" if flag else "no"


def _line(cells: Sequence[object]) -> bytes:
    line = io.StringIO()
    csv.writer(line).writerow(map(_inert, cells))
    return line.getvalue().encode()


def _inert(cell: object) -> object:
    """A spreadsheet would run a text that starts like a formula."""
    if not isinstance(cell, str):
        return cell
    return _FORMULA.sub("\\g<0>'", plain(" ".join(cell.split())))
