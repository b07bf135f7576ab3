"""The modules and systems that draw a roll otherwise than Foundry does."""

import re
from typing import Any

from ledger.events import ImportedKind
from ledger.imports import found, markup
from ledger.imports.foundry import cards
from ledger.imports.foundry.terms import Roll, names_healing
from ledger.imports.jsons import at
from ledger.imports.markup import Element

# Numbers that are dressed as rolls: pf1's sum of damage, Lancer's heat, and Beyond20's total,
# which is read with the card beside it.
_NO_ROLLS = {"fake-inline-roll", "lancer-dice-total", "beyond20-roll-value"}
_DISCARDED = "beyond20-roll-detail-discarded"
_BETTER_KINDS: dict[str, ImportedKind] = {"attack": "attack", "damage": "damage"}


def is_no_roll(box: Element) -> bool:
    """TokenBar hands out experience in a card of rolls."""
    return not _NO_ROLLS.isdisjoint(cards.classes(box)) or bool(box.find_class("xp-result"))


def is_placeholder(roll: Roll, message: dict[str, Any]) -> bool:
    """Better Rolls stores a roll of "0", so that Foundry treats its card as a roll."""
    return roll.formula == "0" and "red-full" in str(message.get("content"))


def is_on_another_card(message: dict[str, Any]) -> bool:
    """Of midi-qol's notice of a bonus. An attack goes on to its weapon's card, bonus and all."""
    return " - Attack Roll" in str(message.get("flavor"))


def is_sum(roll: Roll, box: Element) -> bool:
    """Beyond20 adds up a card's damage in the shape of one more roll."""
    return "beyond20-tooltip-content" in cards.classes(box) and not re.search(r"d\d", roll.formula)


def complete(roll: Roll, box: Element, message: dict[str, Any]) -> None:
    """With what the card says in its own way."""
    names = cards.around(box)
    roll.unused = "reroll-discard" in names  # pf2e's, after a hero point.
    if "beyond20-tooltip-content" in names:
        _beyond20(roll, box)
    elif "red-dual" in names:
        _better_rolls(roll, box)
    elif "monks-tokenbar" in names:
        _token_bar(roll, box)
    elif "lancer-dice-roll" in names:
        _lancer(roll, box, at(message, "flags", "lancer"))
    elif roll.percentile and roll.total is None:
        # Call of Cthulhu writes after the total that it was pushed, or that luck was spent.
        roll.total = _first_number(box.find_class("dice-total"))


def _first_number(totals: list[Element]) -> float | None:
    return cards.number(markup.words(totals[0]).partition(" ")[0]) if totals else None


def _beyond20(roll: Roll, box: Element) -> None:
    totals = box.getparent().find_class("beyond20-roll-value")
    roll.total = _first_number(totals)
    roll.unused = any(_DISCARDED in cards.classes(total) for total in totals)
    for term in box.find_class("beyond20-roll-dice"):
        if sides := re.search(r"d(\d{1,9})", markup.words(term)):
            roll.dice += [
                found.thrown(
                    int(sides[1]), int(markup.words(die)), _DISCARDED in cards.classes(die)
                )
                for die in term.find_class("beyond20-roll-die-result")
            ]
    names, label = cards.around(box), box.getparent().getprevious()
    if label is not None and label.tag == "b":
        roll.label = cards.shown(label).removesuffix(":")
    roll.heals = "beyond20-healing" in names or names_healing("", roll.label)
    page = box.getroottree().getroot()
    if "beyond20-roll-damage" in names:
        roll.kind = "damage"
    elif roll.has_d20 and (
        page.find_class("beyond20-roll-damage") or page.find_class("beyond20-button-roll-damages")
    ):
        roll.kind = "attack"


def _better_rolls(roll: Roll, box: Element) -> None:
    """A card has a total for each d20, or damage with its critical dice beside it."""
    roll.label = " ".join(map(cards.shown, box.find_class("br5e-roll-label")))
    roll.kind = _BETTER_KINDS.get(box.get("data-type"), roll.kind)
    totals = box.find_class("dice-total")
    if box.find_class("red-damage"):
        roll.kind = "damage"
        types = [total.get("data-damagetype") for total in totals]
        roll.heals = names_healing(roll.formula, roll.label, *types)
        amounts = box.find_class("red-base-damage") + box.find_class("red-crit-damage")
        if roll.total is None and amounts:
            roll.total = sum(float(amount.get("data-value")) for amount in amounts)
    elif counting := [total for total in totals if "ignored" not in cards.classes(total)]:
        # Where neither is greyed out, the card does not say who had advantage: the first counts.
        roll.total, kept = _first_number(counting), totals.index(counting[0])
        d20s = [place for place, die in enumerate(roll.dice) if die.sides == 20 and not die.dropped]
        if len(d20s) == len(totals):
            for place in d20s[:kept] + d20s[kept + 1 :]:
                roll.dice[place] = roll.dice[place]._replace(dropped=True)


def _token_bar(roll: Roll, box: Element) -> None:
    """One card holds the roll of each who was asked, under the name that players see."""
    roll.total = _first_number(box.find_class("total"))
    roll.speaker = " ".join(map(cards.shown, box.find_class("item-name"))).strip()


def _lancer(roll: Roll, box: Element, flags: object) -> None:
    # The total is drawn inside the formula.
    for total in box.find_class("dice-total")[:1]:
        roll.formula = roll.formula.removesuffix(f" {markup.words(total)}")
    if at(flags, "damageData"):
        roll.kind = "damage"
    else:  # "Structure damage" is a check.
        roll.kind = "attack" if at(flags, "attackData") and roll.has_d20 else ""
