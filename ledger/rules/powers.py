"""Reading a power as it is typed: "dex save 15 for half; 8d6 fire damage; spends slot 3"."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, get_args

from ledger.dice import damage
from ledger.errors import Advice, Refused
from ledger.events import MAX_HP, Phrase, Power, Reaction, Save, Until
from ledger.rules import phrases
from ledger.rules.rulebook import Rulebook
from ledger.words import key, pick_word, resembling, starting, when, within

MAX_ATTACKS = 20
MAX_ROUNDS = 1_000

Clause = tuple[str, Any]
"""A field of `Power`, and what one clause puts in it."""

UNTILS: dict[str, Until] = {
    "start of next turn": "turn-start", "end of next turn": "turn-end",
    "short-rest": "short-rest", "long-rest": "long-rest", "session-end": "session-end",
}  # fmt: skip
_FIXED: dict[str, Clause] = {
    **{name: (name, True) for name in ("once", "always", "concentration")},
    **{name: ("reaction", name) for name in get_args(Reaction) if name},
    **{f"until {name}": ("until", until) for name, until in UNTILS.items()},
    "halve damage": ("effects", [Phrase("halved")]),
}
_BY_KEY = {key(name): clause for name, clause in _FIXED.items()}
_LISTS = ("effects", "conditions", "attacks", "spends")
_WORDS = (
    "rounds", "spends", "save for half", "none", "healing", "temporary hp", "attack with", "drains",
)  # fmt: skip
# "dex save dc 15 for half".
_SAVE = re.compile(r"(?P<ability>[a-z]+) ?save ?(?:dc ?)?(?P<dc>[0-9]{1,9}) ?(?:for ?(?P<for>.+))?")
# "8d6 fire damage", "2d8+3 healing" or "5 temporary hp".
_AMOUNT = re.compile(
    r"(?P<dice>[0-9(d].*?) ?(?P<what>damage|healing|temp(?:orary)? ?(?:hp|hit ?points))"
)
# "2 attacks with claw".
_ATTACKS = re.compile(r"(?:(?P<count>[0-9]{1,9})[ -]?)?attacks?[ -]?with[ -]?(?P<attack>.+)", re.I)


@dataclass(frozen=True)
class Reader:
    """For a sheet that has these attacks and counters."""

    book: Rulebook
    attacks: Collection[str] = ()
    counters: Collection[str] = ()

    def power(self, text: str) -> Power:
        found: dict[str, Any] = dict.fromkeys(_LISTS, ())
        for typed in phrases.clauses(text):
            for field, value in self._clause(typed) or self._refuse(typed):
                if field in _LISTS:
                    found[field] += tuple(value)
                elif field == "damage" and field in found:
                    found[field] = damage.typed(f"{found[field]} + {value}")
                elif found.setdefault(field, value) != value:
                    raise Refused(
                        "'{typed}' goes against an earlier clause.", "Keep one.", typed=typed
                    )
        return self._checked(Power(**found))

    def _refuse(self, typed: str) -> list[Clause]:
        if re.fullmatch(r"[0-9d+ ]+[a-z]+", typed.lower()) and key(typed).endswith(damage.TYPES):
            raise Refused(
                "'{typed}' is not understood.", "Did you mean '{typed} damage'?", typed=typed
            )
        if re.search("minute|hour", typed.lower()):
            raise Refused(
                "'{typed}' is not understood.",
                "Count in rounds, ten to a minute, or write such as 'until short-rest'.",
                typed=typed,
            )
        known = (*phrases.WORDS, *_FIXED, *_WORDS, *self.book.conditions)
        raise phrases.not_understood(
            typed, (*known, *self.book.abilities), lambda guess: bool(self._clause(guess))
        )

    def _clause(self, typed: str) -> list[Clause]:
        text, book = phrases.even(typed), self.book
        if fixed := _BY_KEY.get(key(text)):
            return [fixed]
        if conditions := [name for name in book.conditions if key(name) == key(text)]:
            return [("conditions", conditions)]
        if found := re.fullmatch("spend(?:s[ -]?|[ -])(.+)", typed, re.I):
            return [("spends", [self._cost(found[1])])]
        if found := re.fullmatch("(?:for )?([0-9]{1,9}) ?rounds?", text):
            return [("rounds", within(int(found[1]), 1, MAX_ROUNDS, "The number of rounds"))]
        if found := re.fullmatch("drains(?: ?(.+))?", text):
            sorts = ("all", *damage.TYPES)
            return [("drains", pick_word(found[1] or "all", sorts, "damage type"))]
        if found := _ATTACKS.fullmatch(typed):
            advice = Advice("Put the attack on the sheet first.")
            attack = pick_word(found["attack"], self.attacks, "attack on the sheet called", advice)
            count = within(int(found["count"] or 1), 1, MAX_ATTACKS, "The number of attacks")
            return [("attacks", [attack] * count)]
        if found := _SAVE.fullmatch(text):
            book.allow("save", "A save")
            half = (
                pick_word(found["for"] or "none", ("half", "none"), "outcome of a save") == "half"
            )
            save = Save(book.ability(found["ability"]), book.difficulty(found["dc"]), half)
            return [("save", save)]
        if effects := phrases.phrases_in(typed, book):
            return [("effects", effects)]
        return _amount(text)

    def _cost(self, typed: str) -> str:
        """A counter that is not there yet may be gained, but one that is nearly there is a slip."""
        name, count = cost(typed, self.counters)
        if name is not None:
            return name + when(count != 1, f" {count}")
        stems = {_stem(counter): counter for counter in self.counters}
        near = resembling(_stem(typed), stems, 0.7)
        if near and key(_stem(typed)) not in map(key, stems):
            raise Refused(
                "There is no counter '{typed}' to spend.", "Did you mean {near}?",
                typed=typed, near=stems[near[0]],
            )  # fmt: skip
        return typed

    def _checked(self, power: Power) -> Power:
        within(len(power.attacks), 0, MAX_ATTACKS, "The number of attacks")
        phrases.check_size(power.effects)
        if power.rounds or power.until in ("turn-start", "turn-end"):
            self.book.allow("initiative", "Counting rounds and turns")
        if power.concentration:
            self.book.allow("save", "Concentration")
        if power.reaction and not self.book.system.has("natural"):
            raise Refused("These rules have no d20 for a reaction to change.")
        for clash, why in _clashes(power):
            if clash:
                raise Refused("{why}", "Make two powers of it, or leave one clause out.", why=why)
        return power


def _amount(text: str) -> list[Clause]:
    found = _AMOUNT.fullmatch(text)
    if not found or not re.search("[0-9]", found["dice"]) or " on " in text:
        return []
    # A type may have been run together with its dice, as in "8d6fire".
    dice = damage.typed(re.sub(r"(?<=[0-9])(?=[a-z]{4})", " ", found["dice"]))
    if found["what"] == "damage":
        return [("damage", dice)]
    return [("healing", dice), ("temporary", found["what"] != "healing")]


def _clashes(power: Power) -> list[tuple[object, str]]:
    bears, reacts = power.effects or power.conditions, power.reaction or power.halves
    return [
        (power.rounds and power.until, "A power lasts for rounds or until a moment, not both."),
        (power.damage and power.healing, "A power deals damage or heals, not both."),
        (power.save and power.healing, "Nobody saves against healing."),
        (
            power.attacks and (power.save or power.damage or power.healing),
            "An attack has its own damage, and no save.",
        ),
        (reacts and power.rolls_dice, "A reaction changes a roll, and makes none of its own."),
        (
            power.always and (power != Power(power.effects, always=True) or not bears or reacts),
            "'always' goes with effects, and with nothing else.",
        ),
        (
            power.drains and not (power.damage or power.attacks),
            "Only damage or an attack can drain.",
        ),
        (power.drains and power.concentration, "A drain needs no concentration."),
        (power.once and not power.effects, "Only an effect can be used up 'once'."),
        (
            power.once and any(MAX_HP in phrase.on for phrase in power.effects),
            "No roll uses up an effect on max hp, so it cannot be 'once'.",
        ),
    ]


def higher(power: Power, counters: Collection[str]) -> list[str]:
    """Those that are named like the counter that it spends, but with a higher number."""
    if not power.spends:
        return []
    counter, _ = cost(power.spends[0], counters)
    own = counter or power.spends[0]
    return [
        name
        for name in counters
        if key(_stem(name)) == key(_stem(own)) and _level(name) > _level(own) > 0
    ]


def _level(name: str) -> int:
    found = re.search(r"[0-9]+$", name)
    return int(found[0]) if found else 0


def _stem(name: str) -> str:
    return re.sub(r"[\s-]*[0-9]+$", "", name)


def cost(typed: str, counters: Collection[str]) -> tuple[str | None, int]:
    """Which counter, if any, and how many. "slot 3" is one of those, and "ki 2" is two ki."""
    if len(whole := starting(typed, counters)) == 1 or (whole and typed == _stem(typed)):
        return pick_word(typed, whole, "counter"), 1
    name, _, count = typed.rpartition(" ")
    if not (name and count.isdecimal() and len(count) < 10 and int(count)):
        return None, 1
    # With no such slot, "slot 2" must not be taken for two of "slot 1".
    meant = [
        counter
        for counter in starting(name, counters)
        if key(counter) == key(name) or counter == _stem(counter)
    ]
    return (pick_word(name, meant, "counter"), int(count)) if meant else (None, 1)
