"""Reading effects as they are typed: "resist fire; +2 on melee damage"."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from ledger.dice import damage
from ledger.errors import Refused
from ledger.events import AMOUNTS, MAX_HP, Does, Phrase, Until
from ledger.projections.circumstances import D20_TESTS, PLAIN_CHECKS
from ledger.words import (
    MAX_BONUS,
    key,
    listed,
    pick_word,
    resembling,
    signs,
    starting,
    when,
    within,
)

if TYPE_CHECKING:
    from ledger.rules.rulebook import Rulebook

MAX_LENGTH = 2_000
MAX_PHRASES = 50
MAX_DICE = 40
MAX_BONUS_DICE = 20
MAX_EXTRA_DICE = 200

OF_DAMAGE = ("damage", "melee damage", "ranged damage")
_ATTACKS = [
    f"{reach}attacks{side}" for reach in ("", "melee ", "ranged ") for side in ("", " against")
]
_FEATURES = {
    "checks": "check", "saves": "save", "death saves": "death-save", "concentration": "save",
    "ac": "ac", MAX_HP: "hp", D20_TESTS: D20_TESTS,
} | dict.fromkeys((*_ATTACKS, *OF_DAMAGE), "attack")  # fmt: skip
"""What an effect may be on besides skills and abilities, each with what the rules must have."""
_SPELLINGS = (
    {name: name for name in _FEATURES}
    | {re.sub(r"s\b", "", name): name for name in _FEATURES}
    | dict.fromkeys(("armour class", "armor class", "armour", "armor"), "ac")
    | dict.fromkeys(("max hit points", "maximum hp", "maximum hit points"), MAX_HP)
    | {"attack rolls": "attacks", "saving throws": "saves", "concentration saves": "concentration"}
)
_BY_KEY = {key(spelling): name for spelling, name in _SPELLINGS.items()}

_ALONE: dict[str, tuple[Does, str]] = {
    "evasion": ("evasion", "save"),
    "cannot act": ("unable", "check"),
}
_OF_A_CONDITION: dict[str, Does] = {"dies": "dies", "halfmaxhp": "half-maximum"}
_RESTS: dict[str, Until] = {"short": "short-rest", "long": "long-rest"}
_EDGES: dict[str, tuple[Does, str]] = {
    "advantage": ("advantage", "adv"),
    "disadvantage": ("disadvantage", "dis"),
    "fail": ("failure", "check"),
    "critical": ("critical", "attack"),
    "expertise": ("expertise", "expertise"),
    "no expertise": ("rattled", "expertise"),
}
_DEFENCES: dict[str, Does] = {"resist": "resist", "immun": "immune", "vulnerab": "vulnerable"}
WORDS = (
    *_ALONE,
    *_EDGES,
    *_DEFENCES.values(),
    *_SPELLINGS,
    *damage.TYPES,
    "on",
    "all",
    "nonmagical",
)

_NUMBER = r"(?:[0-9]{0,9}d[0-9]{1,9}|[0-9]{1,9})"
# "+1d4 + 1 on saves", or "+2 fire on damage".
_AMOUNT = re.compile(
    rf"(?P<sum>[-+]? ?{_NUMBER}(?: ?[-+] ?{_NUMBER})*) ?(?:(?P<type>[a-z]+) )??on ?(?P<on>.+)"
)
# "advantage on attacks".
_EDGE = re.compile(rf"(?P<edge>{'|'.join(_EDGES)}) ?on ?(?P<on>.+)")
# "resist fire", "immune to cold" or "vulnerability to acid".
_DEFENCE = re.compile(
    rf"(?P<stem>{'|'.join(_DEFENCES)})(?:ance|ant|ity|ility|le|e|s\b)? ?(?:to )?(?P<types>.+)"
)
# A hyphen beside a word only joins it to the next. Any other is a minus.
_JOINING = re.compile(r"_|(?<=[^\W\d])-|-(?=[^\W\d])(?!d[0-9])")


def clauses(text: str) -> list[str]:
    """Each as it was typed, but for its spacing."""
    within(len(text), 0, MAX_LENGTH, "The number of characters in an effect or a power")
    found = [" ".join(clause.split()) for clause in signs(text).split(";") if clause.strip()]
    within(len(found), 1, MAX_PHRASES, "The number of phrases")
    return found


def even(clause: str) -> str:
    """In the one case and spacing that is read."""
    return " ".join(_JOINING.sub(" ", clause.lower()).split())


def effects(text: str, book: "Rulebook") -> tuple[Phrase, ...]:
    found = []
    for clause in clauses(text):
        if not (meant := phrases_in(clause, book)):
            raise not_understood(clause, WORDS, lambda guess: bool(phrases_in(guess, book)))
        found += meant
    check_size(found)
    return tuple(found)


def of_a_condition(text: str, book: "Rulebook") -> tuple[Phrase, ...]:
    """A rulebook's condition may do three things that nothing else does."""
    found: list[Phrase] = []
    for clause in clauses(text):
        if does := _OF_A_CONDITION.get(key(clause)):
            found.append(Phrase(does))
        elif becomes := re.fullmatch("becomes (.+?)(?: until (short|long) rest)?", even(clause)):
            until = _RESTS.get(becomes[2], "")
            found.append(Phrase("becomes", label=_plain_condition(becomes[1], book), until=until))
        else:
            found += effects(clause, book)
    check_size(found)
    return tuple(found)


def _plain_condition(typed: str, book: "Rulebook") -> str:
    known = book.system.conditions
    if not starting(typed, known):
        near = resembling(typed, known, 0.7)
        raise Refused(
            "It brings '{typed}', and the book has no such condition.",
            "Did you mean {near}?" if near else "Add that, or change this one.",
            typed=typed, near=listed(near, "or"),
        )  # fmt: skip
    name = pick_word(typed, known, "condition")
    if known[name].levels or "becomes" in known[name].effect.lower():
        raise Refused("{name} has levels or brings another, so nothing can bring it.", name=name)
    return name


def check_size(found: Sequence[Phrase]) -> None:
    """So that what a sheet takes is not refused mid-fight, by a roll's own limits."""
    within(len(found), 0, MAX_PHRASES, "The number of phrases")
    dice = Counter[str]()
    for phrase in (phrase for phrase in found if phrase.sides):
        dice.update(dict.fromkeys(phrase.on, abs(phrase.value)))
    for on, count in dice.items():
        most = MAX_EXTRA_DICE if on in OF_DAMAGE else MAX_BONUS_DICE
        within(count, 0, most, f"The number of dice on {on}")


def phrases_in(clause: str, book: "Rulebook") -> list[Phrase]:
    """None if it has the shape of no effect. "+1d4+1 on saves" is two."""
    text = even(clause)
    for name, (does, feature) in _ALONE.items():
        if key(text) == key(name):
            book.allow(feature, f"'{name}'")
            return [Phrase(does)]
    if found := re.fullmatch("critical ?on ?([0-9]{1,9})(?: ?- ?20)?", text):
        book.allow("attack", "An attack")
        return [Phrase("threat", ("attacks",), within(int(found[1]), 2, 20, "A critical's face"))]
    if found := _EDGE.fullmatch(text):
        does, feature = _EDGES[found["edge"]]
        book.allow(feature, f"'{found['edge']}'")
        return [checked(Phrase(does, _targets(found["on"], book)))]
    if found := _AMOUNT.fullmatch(text):
        kind = damage.damage_type(found["type"]) if found["type"] else ""
        amounts = list(map(checked, _amounts(found["sum"], kind, _targets(found["on"], book))))
        for phrase in amounts:
            if phrase.on != (MAX_HP,):
                book.allow_amount(phrase.sides)
        return amounts
    if found := _DEFENCE.fullmatch(text):
        book.allow("resistances", "A defence")
        return [Phrase(_DEFENCES[found["stem"]], type=name) for name in defended(found["types"])]
    return []


def _amounts(typed: str, kind: str, on: tuple[str, ...]) -> Iterator[Phrase]:
    for sign, number in re.findall(f"([-+]?) ?({_NUMBER})", typed):
        count, dice, sides = number.partition("d")
        way = -1 if sign == "-" else 1
        if dice:
            many = within(int(count or 1), 1, MAX_DICE, "The number of dice in an effect")
            yield Phrase("dice", on, way * many, within(int(sides), 2, 100, "A die's sides"), kind)
        else:
            value = within(way * int(count), -MAX_BONUS, MAX_BONUS, "A modifier")
            yield Phrase("modifier", on, value, type=kind)


def defended(typed: str) -> list[str]:
    """The types that a defence is against. A "nonmagical" before the first goes for them all."""
    found = re.fullmatch("(non ?magical ?)?(.*?)(?: ?damage)?", even(typed))
    mundane, names = (found[1], found[2] or when(found[1], "all")) if found else ("", "")
    types = ("all" if key(name) == "all" else damage.damage_type(name) for name in _each_of(names))
    return [when(mundane, "nonmagical ") + name for name in types]


def _each_of(typed: str) -> list[str]:
    return re.split(r" ?,(?: ?and\b)? ?| and ", typed)


def _targets(typed: str, book: "Rulebook") -> tuple[str, ...]:
    parts = [typed] if starting(typed, book.skills) else _each_of(typed)
    named = (target(part, book) for part in parts)
    return tuple(f"{on} checks" if _is_tried_with(on, book) else on for on in dict.fromkeys(named))


def _is_tried_with(name: str, book: "Rulebook") -> bool:
    return name not in _FEATURES and (name in book.skills or name in book.system.abilities)


def target(typed: str, book: "Rulebook") -> str:
    """What an effect is on. The words of the language are never completed to a skill."""
    wanted = key(typed)
    for kind in book.system.kinds:
        if kind.own and re.fullmatch(f"{re.escape(key(kind.name))}(s|checks?|rolls?)?", wanted):
            return kind.name
    if book.system.formulas and wanted == key(PLAIN_CHECKS):
        return PLAIN_CHECKS
    if name := _BY_KEY.get(wanted):
        book.allow(_FEATURES[name], f"An effect on {name}")
        return name
    if found := re.fullmatch("(.+?)(?:saves?|savingthrows?)", wanted):
        book.allow("save", "A save")
        if not starting(found[1], book.abilities):
            _check_spelling(typed, book)
        return f"{book.ability(found[1])} saves"
    if found := re.fullmatch("(passive|initiative)(?:s$|checks?$)?(.*)", wanted):
        name = book.kind(found[1]).name
        return f"{name} {target(found[2], book)}" if found[2] else name
    tried = re.sub(r"\s*checks?$", "", even(typed))
    tried = typed if starting(typed, book.skills) else tried
    if not starting(tried, [*book.abilities, *book.skills]):
        _check_spelling(typed, book)
    ability, skill = book.skill_or_ability(tried)
    return skill.name if skill else ability


def _check_spelling(typed: str, book: "Rulebook") -> None:
    saves = (f"{ability} saves" for ability in book.system.abilities)
    known = [*_SPELLINGS, *saves, *book.abilities, *book.skills, "initiative"]
    near = dict.fromkeys(_SPELLINGS.get(name, name) for name in resembling(typed, known))
    advice = "Did you mean {near}?" if near else "Use a skill, an ability, or such as {some}."
    raise Refused(
        "No effect can be on '{typed}'.", advice,
        typed=typed, near=listed(near, "or"), some="checks, saves, attacks, damage or ac",
    )  # fmt: skip


def is_a_roll(on: str) -> bool:
    """Whether a circumstance's own terms can be on it. Anything else takes a phrase."""
    return on in ("checks", "saves", "attacks") or on not in _FEATURES


def checked(phrase: Phrase) -> Phrase:
    for on in phrase.on:
        if on in ("ac", MAX_HP) and phrase.does != "modifier":
            example = f"+2 on {on}"
        elif on in OF_DAMAGE and phrase.does not in AMOUNTS:
            example = f"+1d6 on {on}"
        elif phrase.type and on not in OF_DAMAGE:
            example = f"{phrase.amount} {phrase.type} on damage"
        elif phrase.does == "critical" and "attacks" not in on:
            example = "critical on 19"
        else:
            continue
        raise Refused(
            "'{phrase}' has no meaning.", "Write it like '{example}'.",
            phrase=phrase.words, example=example,
        )  # fmt: skip
    return phrase


def not_understood(clause: str, known: Iterable[str], reads: Callable[[str], bool]) -> Refused:
    """With the nearest spelling that `reads`, if there is one."""
    words = {word for name in known for word in name.split()}
    typed = even(clause).split()
    for cutoff in (0.75, 0.5):
        guess = " ".join(next(iter(resembling(word, words, cutoff)), word) for word in typed)
        for near in (guess, *resembling(clause, known)):
            try:
                if reads(near):
                    return Refused(
                        "'{clause}' is not understood.", "Did you mean '{near}'?",
                        clause=clause, near=near,
                    )  # fmt: skip
            except Refused:
                continue
    return Refused(
        "'{clause}' is not understood.",
        "Write such as '+2 on checks' or '+5 on max hp', with ; between.",
        clause=clause,
    )
