"""The rolls in one Foundry VTT chat message."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from msgspec.structs import replace

from ledger.dice.notation import MAX_DICE
from ledger.imports import found, markup
from ledger.imports.found import Found, Keys
from ledger.imports.foundry import cards, modules, systems, terms
from ledger.imports.foundry.audience import Audience
from ledger.imports.foundry.forms import Forms, Identity
from ledger.imports.foundry.terms import Roll
from ledger.imports.jsons import at
from ledger.imports.source import Source, Unusable

NAME = "Foundry"
_FACELESS = "Some faces of coins, penetrating or compounding dice count in their totals only."


@contextmanager
def _reported(source: Source, place: str) -> Iterator[None]:
    try:
        yield
    except terms.UNREADABLE as error:
        source.skip_malformed(place, error)


def rolls(message: dict[str, Any]) -> list[Any]:
    rolls = message.get("rolls") or message.get("roll") or []
    return rolls if isinstance(rolls, list) else [rolls]


def found_in(
    source: Source, place: str, message: dict[str, Any], keys: Keys, audience: Audience
) -> Iterator[Found]:
    met, title, made = Forms(), "", []
    unfinished = _add_stored(source, place, message, met)
    for part in ("content", "flavor"):
        html = message.get(part)
        if isinstance(html, str) and any(mark in html for mark in cards.MARKS):
            with _reported(source, place):
                page = markup.parse(html)
                title = title or cards.title(page)
                suffix = () if part == "content" else (part,)
                _add_cards(source, place, message, page, met, suffix)
                _add_inline(source, place, page, met, suffix)
    for error in unfinished:
        if not met.has_dice_of(error.roll):
            source.skip(place, error)
    settled = met.settled()
    if met.shows_a_bonus and modules.is_on_another_card(message):
        return
    for identity, roll in settled.items():
        try:
            key = _key(message, identity, roll, keys)
            made.append(_found(message, title, key, roll, audience))
        except terms.UNREADABLE as error:
            source.skip_malformed(place, error)
        if roll.faceless:
            source.warn_once(_FACELESS)
    yield from made


def _add_stored(
    source: Source, place: str, message: dict[str, Any], met: Forms
) -> list[terms.Unfinished]:
    """Returns the rolls that were stored with no total, which a card may yet give."""
    unfinished = []
    for index, stored in enumerate(rolls(message)):
        try:
            roll = terms.read(stored)
            systems.describe(roll, message, index)
            if not modules.is_placeholder(roll, message):
                met.held[index,] = roll
        except terms.Unfinished as error:
            unfinished.append(error)
        except terms.UNREADABLE as error:
            source.skip_malformed(place, error)
    with _reported(source, place):
        for n, (path, stored) in enumerate(systems.pf1_rolls(message)):
            if not n:
                met.next_form()
            with _reported(source, place):
                roll = terms.read(stored)
                roll.first_dice = list(roll.dice)
                systems.describe_pf1(roll, path)
                met.add(("system", *path), roll)
    return unfinished


def _add_cards(
    source: Source,
    place: str,
    message: dict[str, Any],
    page: markup.Element,
    met: Forms,
    suffix: Identity,
) -> None:
    met.next_form()
    for index, box in enumerate(cards.cards(page)):
        if modules.is_no_roll(box):
            continue
        with _reported(source, f"{place}, card {index + 1}"):
            roll = cards.outline(box)
            try:
                cards.add_dice(roll, box)
            except Unusable:
                if met.repeats(roll):
                    continue
                raise
            roll.first_dice = list(roll.dice)
            modules.complete(roll, box, message)
            if modules.is_sum(roll, box):
                met.repeats(roll)
            elif roll.dice or roll.fate or (roll.formula and roll.total is not None):
                met.add(("card", index, *suffix), roll)
            elif not met.repeats(roll) and cards.claims_a_roll(roll, box):
                raise Unusable("its card shows neither dice nor a formula with one total")


def _add_inline(
    source: Source, place: str, page: markup.Element, met: Forms, suffix: Identity
) -> None:
    met.next_form()
    for index, link in enumerate(page.find_class("inline-result")):
        if modules.is_no_roll(link):
            continue
        with _reported(source, f"{place}, inline roll {index + 1}"):
            roll = cards.inline(link)
            roll.first_dice = list(roll.dice)
            if roll.dice or roll.fate or roll.faceless:
                met.add(("inline", index, *suffix), roll)


def _key(message: dict[str, Any], identity: Identity, roll: Roll, keys: Keys) -> str:
    if message.get("_id"):
        return keys.of(message["_id"], *identity)
    when, alias = found.from_epoch(message.get("timestamp")), at(message, "speaker", "alias")
    drawn = identity if len(identity) > 1 else ()
    return keys.of(when, alias, roll.first_dice, roll.first_total, *drawn)


def _joined(heading: str, label: str) -> str:
    """Without saying anything twice."""
    if heading in label:
        return label
    return heading if label in heading else f"{heading}: {label}"


def _found(message: dict[str, Any], title: str, key: str, roll: Roll, audience: Audience) -> Found:
    if len(roll.fate) > MAX_DICE:
        raise Unusable(f"it has more than {MAX_DICE:,} dice")
    heading = cards.public_text(message.get("flavor")) or title
    label = cards.public_text(roll.label).strip()
    event = found.roll(
        NAME,
        key,
        roll.dice,
        roll.total,
        speaker=roll.speaker or audience.speaker(message),
        purpose=_joined(heading, label) or systems.purpose(message),
        formula=roll.formula,
        rolled_at=found.from_epoch(message.get("timestamp")),
        kind=roll.kind,
    )
    if event.kind == "damage" and (roll.heals or systems.heals(message)):
        event = replace(event, kind="")
    if roll.fate:
        event = replace(event, fate=tuple(roll.fate))
    former = None if roll.first_total == roll.total else found.total_text(roll.first_total)
    return Found(event, audience.is_kept_out(message) or roll.secret, former_total=former)
