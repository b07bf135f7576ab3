"""How often a thing can be done: "3/Day", "Recharge 5-6", "1st level (4 slots)"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ledger.events import Period

NUMBERS = {
    "a": 1, "an": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7,
    "eight": 8, "nine": 9, "ten": 10,
}  # fmt: skip
NUMBER = rf"(?:{'|'.join(NUMBERS)}|[1-9][0-9]?)"

_REST = r"(?:an? )?(day|long rest|short rest|short or (?:a )?long rest|rest)"
# As in "3/day" or "recharges after a short or long rest".
_USES = re.compile(rf"([0-9]{{1,3}}) ?(?:/|per) ?{_REST}|recharges? (?:after|on|with) {_REST}")
_RECHARGE = re.compile(r"recharges? (?:on )?([1-6](?: ?- ?6)?)")
_COST = re.compile(r"(?:costs? )?([1-9]) (?:legendary )?actions?|costs? ([1-9])")
# The 2014 wording or the 2024 one, which may add "(4 in lair)".
_LEGENDARY = re.compile(
    rf"(?:can take|has) ({NUMBER}) legendary actions?|legendary action uses: ({NUMBER})\b"
    r"( \([^()]*\))?"
)
_NTH = r"([1-9])(?:st|nd|rd|th)"
# As in "1st level (4 slots)", and a warlock's "(2 3rd-level slots)".
_SLOTS = re.compile(rf"(?<![-\w]){_NTH}[- ]level ?\(([1-9]) slots?\)")
_PACT = re.compile(rf"\(([1-9]) {_NTH}[- ]level slots?\)")
_SHORT = re.compile(r"regains? [^.]{0,40}slots [^.]{0,40}short")
# As in "3/day each: bless, light", up to the next such list.
_DAILY = re.compile(r"\b([1-9]) ?/ ?day( each)? ?:([^:\n]*?)(?=$|\n|\.|[1-9] ?/ ?day|at will)")


@dataclass(frozen=True)
class Limit:
    most: int
    per: Period
    lost: str = ""
    """What else brings it back, which a counter cannot hold."""


@dataclass(frozen=True)
class Heading:
    """What the brackets in a title say."""

    limit: Limit | None
    cost: int
    """In legendary actions, or 0 if it does not say."""
    others: list[str]


def number(word: str) -> int:
    return NUMBERS.get(word) or int(word)


def recharge(faces: object) -> Limit:
    """Any rest brings it back too, by the rules."""
    return Limit(1, "short-rest", f"its recharge on {faces}")


def heading(title: str) -> Heading:
    """As in "wing attack (costs 2 actions)"."""
    limit, cost, others = None, 0, []
    for brackets in re.findall(r"\(([^()]*)\)", title):
        for said in filter(None, map(str.strip, re.split("[,;]", brackets))):
            if said in ("legendary", "legendary action"):
                continue
            if found := _COST.fullmatch(said):
                cost = int(found[1] or found[2])
            elif not limit and (found := _RECHARGE.fullmatch(said)):
                limit = recharge(found[1])
            elif not limit and (found := _USES.fullmatch(said)):
                long = (found[2] or found[3]) in ("day", "long rest")
                limit = Limit(int(found[1] or 1), "long-rest" if long else "short-rest")
            else:
                others.append(said)
    return Heading(limit, cost, others)


def bare(title: str) -> str:
    """Without its brackets, and fit to name a counter or a power."""
    return " ".join(re.sub(r"\([^()]*\)|[=;]", " ", title).split()).strip(" .:")


def legendary_actions(text: str) -> Limit | None:
    if not (found := _LEGENDARY.search(text)):
        return None
    older, newer, in_lair = found.groups("")
    return Limit(number(older or newer), "turn", in_lair.strip(" ()"))


def slots(text: str) -> Iterator[tuple[str, Limit]]:
    per: Period = "short-rest" if _SHORT.search(text) else "long-rest"
    for level, most in _SLOTS.findall(text):
        yield f"slot {level}", Limit(int(most), per)
    for most, level in _PACT.findall(text):
        yield f"slot {level}", Limit(int(most), "short-rest")


def daily_spells(text: str) -> Iterator[tuple[str, Limit]]:
    """Without "each", several spells may share their uses or may not."""
    for most, each, spells in _DAILY.findall(text):
        names = [name for name in map(str.strip, bare(spells).split(",")) if name]
        if (each or len(names) == 1) and all(len(name.split()) <= 5 for name in names):
            yield from ((name, Limit(int(most), "long-rest")) for name in names)
