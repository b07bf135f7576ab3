"""From a sheet as typed to its traits."""

import re
from collections.abc import Collection, Iterator

from msgspec.structs import replace

from ledger.dice import damage
from ledger.errors import Advice, Field, Refused, Use
from ledger.events import DEFENCES, NOBODY, PERIODS, Period, Trait, TraitKind
from ledger.projections.characters import Character, Line
from ledger.requests import Sheet
from ledger.rules import phrases, powers
from ledger.rules.arms import Weapon
from ledger.rules.rulebook import Rulebook
from ledger.rules.sections import checked_name
from ledger.words import (
    MAX_BONUS,
    changed,
    key,
    limited,
    one_of,
    phrase,
    pick,
    pick_word,
    signs,
    starting,
    within,
)

MAX_HIT_POINTS = 100_000
MAX_COUNT = 1_000_000_000
MAX_COUNTERS = 1_000
MAX_POWERS = 500
MAX_NAME = 200

# What follows a counter's name, as in "1,000", "2 per long-rest" or "3/day".
_COUNTER = re.compile(r"\s*([0-9][0-9,]{0,14})\s*(?:(?:per|each|/)[\s-]*(.+))?", re.I)
_PERIODS: dict[str, Period] = {per: per for per in PERIODS} | {"day": "long-rest"}

_FRACTIONS = {"1/8": "0.125", "1/4": "0.25", "1/2": "0.5"}
_RATINGS = {str(whole): str(whole) for whole in range(31)} | {
    spelling: fraction for fraction, point in _FRACTIONS.items() for spelling in (fraction, point)
}
_EXPERTISE = ("d4", "d6", "d8", "d10", "d12")


def of(
    sheet: Sheet, book: Rulebook, who: Character | None = None, held: Collection[str] = ()
) -> dict[Line, Trait]:
    """`who` has the sheet that is being changed, if there is one, and the counters `held`."""
    who = who or Character(NOBODY, "")
    for line, value in vars(sheet).items():
        if value:
            book.allow(line, f"A sheet with {line.replace('_', ' ')}")
    found: dict[Line, Trait] = {}
    within(len(sheet.counters), 0, MAX_COUNTERS, "The number of counters on a sheet")
    within(len(sheet.powers), 0, MAX_POWERS, "The number of powers on a sheet")
    for trait in _traits(sheet, book, who):
        # A skill that is doubled comes again, with no bonus of its own.
        first = found.setdefault((trait.kind, trait.name), trait)
        if first.value is None:
            found[trait.kind, trait.name] = trait
        elif trait.value not in (None, first.value):
            raise _twice(first)
    for text in sheet.counters:
        _put(found, _counter(text), who)

    def named(kind: TraitKind) -> list[str]:
        return [name for its_kind, name in {**who.traits, **found} if its_kind == kind]

    reader = powers.Reader(book, named("attack"), [*dict.fromkeys([*named("counter"), *held])])
    for text in sheet.powers:
        _put(found, _power(text, reader), who)
    within(len(named("counter")), 0, MAX_COUNTERS, "The number of counters on a sheet")
    within(len(named("power")), 0, MAX_POWERS, "The number of powers on a sheet")
    return found


def _put(found: dict[Line, Trait], trait: Trait, who: Character) -> None:
    """Under the spelling that the sheet has for it, if any."""
    lines = (name for kind, name in (*who.traits, *found) if kind == trait.kind)
    name = next((name for name in lines if key(name) == key(trait.name)), trait.name)
    trait = replace(trait, name=name)
    first = found.setdefault((trait.kind, name), trait)
    if first != trait:
        raise _twice(first)


def _twice(line: Trait) -> Refused:
    kind = "skill" if line.kind == "rating" else line.kind.replace("-", " ")
    return Refused("The {kind} {name} is given twice.", "Keep one.", kind=kind, name=line.name)


def short_name(typed: str, what: str) -> str:
    name = phrase(typed, f"{what}'s name")
    within(len(name), 1, MAX_NAME, f"The number of characters in a {what}'s name")
    if ";" in name:
        raise Refused("A {what}'s name cannot hold a semicolon.", "Choose another.", what=what)
    return name


def _counter(text: str) -> Trait:
    name, _, amount = limited(text, "counter").partition("=")
    if not (found := _COUNTER.fullmatch(signs(amount).strip())):
        raise Refused(
            "'{text}' is not a counter.", 'Write it like "slot 3=2 per long-rest".', text=text
        )
    most = within(int(found[1].replace(",", "")), 0, MAX_COUNT, "A counter")
    per = pick(found[2], _PERIODS, "time to refill called", one_of(PERIODS)) if found[2] else ""
    return Trait("counter", short_name(name, "counter").lower(), most, per)


def _power(text: str, reader: powers.Reader) -> Trait:
    name, sign, clauses = limited(text, "power").partition("=")
    if not sign or not clauses.strip("; "):
        raise Refused(
            "'{text}' is not a power.", 'Write it like "shield=+5 on ac; 1 round; spends slot 1".',
            text=text,
        )  # fmt: skip
    name = short_name(name, "power").lower()
    try:
        return Trait("power", name, power=reader.power(clauses))
    except Refused as refusal:
        raise Refused("In {name}: {why}", name=name, why=refusal) from None


def _traits(sheet: Sheet, book: Rulebook, who: Character) -> Iterator[Trait]:
    if sheet.level is not None and sheet.cr is not None:
        raise Refused("A character has a level or a CR, not both.", "Leave one out.")
    if sheet.level is not None:
        level = changed(sheet.level, who.number("level"), Field("level"))
        least, most = (0, 1000) if book.system.formulas else (1, 30)
        yield Trait("level", value=within(level, least, most, "A level"))
    if sheet.cr is not None:
        if (rating := _RATINGS.get(str(sheet.cr).strip().removesuffix(".0"))) is None:
            raise Refused("'{cr}' is not a CR.", "Use 0 to 30, 1/8, 1/4 or 1/2.", cr=sheet.cr)
        yield Trait("cr", value=rating)
    yield from _scores(sheet, book, who)
    for text in sheet.skills:
        if book.system.formulas:
            yield _rating(text, book)
        else:
            name, bonus = _printed(text, book)
            yield Trait("skill", book.skill(name).name, bonus)
    for name, bonus in (_printed(text, book) for text in sheet.saves):
        yield Trait("save", book.ability(name), bonus)
    if sheet.printed_initiative is not None:
        book.allow("printed_initiative", Field("printed_initiative"))
        yield Trait("initiative", value=_bonus(str(sheet.printed_initiative), "+5"))
    yield from _training(sheet, book, who)
    yield from _for_fights(sheet, who)


def _scores(sheet: Sheet, book: Rulebook, who: Character) -> Iterator[Trait]:
    """A sign makes a change of it, unless scores are themselves modifiers, such as -1."""
    scale, seen = book.system.scores, set()
    for typed, given in sheet.scores.items():
        if (ability := book.ability(typed)) in seen:
            raise Refused("The score {ability} is given twice.", "Keep one.", ability=ability)
        seen.add(ability)
        is_new = who.id == NOBODY
        now = who.number("score", ability)
        if scale.least < 0 or (is_new and not scale.written):
            now = 0
        elif now is None and not is_new:
            now = scale.default
        score = changed(given, now, Field(ability if scale.written else "scores"))
        yield Trait(
            "score", ability, within(score, scale.least, scale.most, f"A score ({ability})")
        )


def _rating(text: str, book: Rulebook) -> Trait:
    """Under a book of formulas, a skill has a number, and may be a new one."""
    typed, _, number = (part.strip() for part in limited(text, "skill").partition("="))
    number = signs(number).removesuffix("%")
    if not re.fullmatch(r"[-+]?[0-9]{1,9}", number):
        raise Refused(
            "Under {rules}, a skill on a sheet has a number.", 'Write it like "{name}=3".',
            rules=book.system.name, name=typed,
        )  # fmt: skip
    if key(typed) in map(key, book.abilities) and key(typed) not in map(key, book.skills):
        raise Refused(
            "{name} is an ability, and not a skill.", "Use {scores}.",
            name=typed, scores=Field("scores", f"{book.ability(typed)}={number}"),
        )  # fmt: skip
    known = [name for name in starting(typed, book.skills) if key(name).startswith(key(typed))]
    name = pick_word(typed, known, "skill") if known else checked_name(typed).lower()
    return Trait("rating", name, int(number))


def _training(sheet: Sheet, book: Rulebook, who: Character) -> Iterator[Trait]:
    tools = [phrase(name, "tool").lower() for name in sheet.tools]
    for name in sheet.doubled:
        held = [*tools, *who.names("tool")]
        if starting(name, held) and not starting(name, book.skills):
            yield Trait("double", pick_word(name, held, "tool"))
            continue
        yield Trait("double", book.skill(name).name)
        yield Trait("skill", book.skill(name).name)
    yield from (Trait("tool", name) for name in tools)
    yield from (Trait("language", phrase(name, "language").lower()) for name in sheet.languages)
    for text in sheet.specialties:
        skill, name = _pair(text, ":", "stealth:camouflage")
        yield Trait("specialty", f"{book.skill(skill).name}:{phrase(name, 'specialty').lower()}")
    yield from (_die("expertise-die", text, _EXPERTISE, book) for text in sheet.expertise_dice)
    yield from (_die("expertise-cap", text, _EXPERTISE[2:], book) for text in sheet.expertise_caps)
    if sheet.jack_of_all_trades:
        yield Trait("jack-of-all-trades")


def _for_fights(sheet: Sheet, who: Character) -> Iterator[Trait]:
    if sheet.ac is not None:
        ac = changed(sheet.ac, who.number("ac"), Field("ac"))
        yield Trait("ac", value=within(ac, 0, 100, "An armour class"))
    if sheet.hp is not None:
        hp = changed(sheet.hp, who.number("hp"), Field("hp"))
        yield Trait("hp", value=within(hp, 1, MAX_HIT_POINTS, "Hit points"))
    yield from (
        Trait("attack", weapon.name, weapon.stored) for weapon in map(Weapon.typed, sheet.attacks)
    )
    defences = zip(
        DEFENCES, (sheet.resistances, sheet.immunities, sheet.vulnerabilities), strict=True
    )
    for kind, typed in defences:
        yield from (Trait(kind, name) for text in typed for name in phrases.defended(text))
    for name, sign, amount in (text.partition("=") for text in sheet.rolls):
        if not sign or not name.strip()[:1].isalpha():
            raise Refused("A saved roll has a name.", 'Write it like "fireball=8d6 fire".')
        yield Trait("roll", phrase(name, "roll's name").lower(), damage.typed(amount))


def _pair(text: str, sign: str, example: str) -> tuple[str, str]:
    left, found, right = text.partition(sign)
    if not found:
        raise Refused(
            "'{text}' needs a skill, '{sign}' and a value.",
            "Write it like {example}.",
            text=text,
            sign=sign,
            example=example,
        )
    return left, right


def _printed(text: str, book: Rulebook) -> tuple[str, int | None]:
    name, found, bonus = signs(text).partition("=")
    if not found:
        return name, None
    book.allow("printed bonus", "A printed bonus")
    return name, _bonus(bonus, f"{name}=+5")


def _bonus(typed: str, example: str) -> int:
    if not re.fullmatch(r"\s*[-+]?[0-9]{1,9}\s*", signs(typed)):
        raise Refused(
            "'{bonus}' is not a bonus.", "Write it like {example}.", bonus=typed, example=example
        )
    return within(int(signs(typed)), -MAX_BONUS, MAX_BONUS, "A bonus")


def _die(kind: TraitKind, text: str, sizes: tuple[str, ...], book: Rulebook) -> Trait:
    skill, die = _pair(text, "=", f"perception={sizes[1]}")
    size = pick_word(die.strip().removeprefix("1"), sizes, kind, one_of(sizes))
    return Trait(kind, book.skill(skill).name, int(size[1:]))


def to_remove(typed: str, character: Character, book: Rulebook) -> list[Line]:
    """A skill's name takes with it all that hangs on the skill; "double stealth" only that line."""
    choices: dict[str, list[Line]] = {}
    for kind, name in character.traits:
        if kind in ("level", "cr", "score") and book.system.scores.written:
            continue
        skill, _, specialty = name.partition(":") if kind == "specialty" else (name, "", "")
        spellings = {skill or kind, specialty, name, f"{kind} {name}".strip(), f"{kind}:{name}"}
        if kind.startswith("expertise"):
            spellings.add(character.traits[kind, name].words)
        for spelling in sorted(filter(None, spellings)):
            choices.setdefault(spelling, []).append((kind, name))
    advice = Advice("See {sheet}.", sheet=Use("character", character.name))
    return pick(typed, choices, f"line on {character.name}'s sheet called", advice)
