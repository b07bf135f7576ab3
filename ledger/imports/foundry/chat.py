"""The rolls in one Foundry VTT chat message."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from msgspec.structs import replace

from ledger.dice.notation import MAX_DICE
from ledger.imports import found, markup
from ledger.imports.found import Found, Keys
from ledger.imports.foundry import cards, systems, terms
from ledger.imports.foundry.terms import Roll, at as at
from ledger.imports.source import Source, Unusable

NAME = "Foundry"
_FACELESS = "Some faces of coins, penetrating or compounding dice count in their totals only."
# One card may add up this many rolls, one for each type of damage.
_MOST_SUMMED = 8


class _Rolls:
    """A message's rolls by identity. Of one roll in several forms, the first counts."""

    def __init__(self) -> None:
        self.held: dict[tuple[object, ...], Roll] = {}
        self._earlier: dict[object, list[list[Roll]]] = {}
        self._matched: set[int] = set()

    def next_form(self) -> None:
        self._earlier, self._matched, rolls = defaultdict(list), set(), list(self.held.values())
        for size in range(1, _MOST_SUMMED + 1):
            for run in (rolls[start : start + size] for start in range(len(rolls) - size + 1)):
                total, faces = sum(roll.total or 0 for roll in run), _faces(run)
                formula = "+".join(roll.formula for roll in run).replace(" ", "")
                for sign in ((faces, total), (faces, None), (formula, total), ((), total)):
                    self._earlier[sign].append(run)

    def repeats(self, roll: Roll) -> bool:
        faces = _faces([roll])
        if not faces and roll.total is None:
            return False
        runs = self._earlier.get((faces, roll.total), [])
        # A penetrating die is drawn as it is stored, and not as it fell.
        if "p" in roll.formula:
            runs = runs or self._earlier.get((roll.formula.replace(" ", ""), roll.total), [])
        for run in (run for run in runs if self._matched.isdisjoint(map(id, run))):
            self._matched.update(map(id, run))
            for member in run:
                member.secret = member.secret or roll.secret
                member.kind = roll.kind if member.kind is None else member.kind
            return True
        return False

    def add(self, identity: tuple[object, ...], roll: Roll) -> None:
        if not self.repeats(roll):
            self.held[identity] = roll


def _faces(rolls: list[Roll]) -> tuple[tuple[int, int], ...]:
    dice = [(die.sides, die.face) for roll in rolls for die in roll.dice]
    return tuple(sorted(dice + [(0, face) for roll in rolls for face in roll.fate]))


@contextmanager
def _reported(source: Source, place: str) -> Iterator[None]:
    try:
        yield
    except terms.UNREADABLE as error:
        source.skip_malformed(place, error)


def rolls(message: dict[str, Any]) -> list[Any]:
    rolls = message.get("rolls") or message.get("roll") or []
    return rolls if isinstance(rolls, list) else [rolls]


def found_in(source: Source, place: str, message: dict[str, Any], keys: Keys) -> Iterator[Found]:
    met, title, made = _Rolls(), "", []
    for index, stored in enumerate(rolls(message)):
        with _reported(source, place):
            roll = terms.read(stored)
            systems.describe(roll, message, index)
            met.held[index,] = roll
    with _reported(source, place):
        for n, (path, stored) in enumerate(systems.pf1_rolls(message)):
            if not n:
                met.next_form()
            with _reported(source, place):
                roll = terms.read(stored)
                systems.describe_pf1(roll, path)
                met.add(("system", *path), roll)
    for part in ("content", "flavor"):
        html = message.get(part)
        if isinstance(html, str) and any(mark in html for mark in cards.MARKS):
            with _reported(source, place):
                page = markup.parse(html)
                title = title or cards.title(page)
                _add_drawn(source, place, page, met, () if part == "content" else (part,))
    for identity, roll in met.held.items():
        with _reported(source, place):
            made.append(_found(message, title, identity, roll, keys))
            if roll.faceless and _FACELESS not in source.warnings:
                source.warnings.append(_FACELESS)
    yield from made


def _add_drawn(
    source: Source, place: str, page: markup.Element, met: _Rolls, part: tuple[str, ...]
) -> None:
    met.next_form()
    for index, box in enumerate(cards.cards(page)):
        with _reported(source, f"{place}, card {index + 1}"):
            roll = cards.outline(box)
            try:
                cards.add_dice(roll, box)
            except Unusable:
                if met.repeats(roll):
                    continue
                raise
            if roll.dice or roll.fate or (roll.formula and roll.total is not None):
                met.add(("card", index, *part), roll)
            elif not met.repeats(roll):
                raise Unusable("its card shows neither dice nor a formula with one total")
    met.next_form()
    for index, link in enumerate(page.find_class("inline-result")):
        with _reported(source, f"{place}, inline roll {index + 1}"):
            roll = cards.inline(link)
            if roll.dice or roll.fate or roll.faceless:
                met.add(("inline", index, *part), roll)


def _found(
    message: dict[str, Any], title: str, identity: tuple[object, ...], roll: Roll, keys: Keys
) -> Found:
    if len(roll.fate) > MAX_DICE:
        raise Unusable(f"it has more than {MAX_DICE:,} dice")
    when, speaker = found.from_epoch(message.get("timestamp")), at(message, "speaker", "alias")
    if message.get("_id"):
        identity = (message["_id"], *identity)
    elif len(identity) == 1:
        identity = (when, speaker, roll.first_dice, roll.total)
    else:
        identity = (when, speaker, roll.dice, roll.total, *identity)
    heading = cards.public_text(message.get("flavor")) or title
    label = cards.public_text(roll.label).strip()
    words = [label] if heading in label else [heading] if label in heading else [heading, label]
    event = found.roll(
        NAME,
        keys.of(*identity),
        roll.dice,
        roll.total,
        speaker=speaker,
        purpose=": ".join(words) or systems.purpose(message),
        formula=roll.formula,
        rolled_at=when,
        kind=roll.kind,
    )
    may_attack = event.kind == "attack" or any(die.sides == 20 for die in roll.dice)
    gm_only = may_attack and at(message, "flags", "midi-qol", "GMOnlyAttackRoll")
    secret = roll.secret or gm_only or message.get("whisper") or message.get("blind")
    return Found(replace(event, fate=tuple(roll.fate)), bool(secret))
