"""What is on a sheet, or in force, that other rules would leave with no meaning."""

from collections.abc import Collection, Iterable, Iterator

from ledger.errors import Refused, uses
from ledger.events import ConditionAdded, Phrase, Power, Trait, TraitKind
from ledger.projections.characters import Character
from ledger.reading import state
from ledger.reading.history import History
from ledger.rules import effects, phrases
from ledger.rules.rulebook import Rulebook
from ledger.words import listed, when

_NAMED = 8
_FEATURES: dict[TraitKind, str] = {
    "cr": "cr", "save": "saves", "specialty": "specialties", "expertise-die": "expertise_dice",
    "expertise-cap": "expertise_caps", "double": "doubled", "ac": "ac", "attack": "attacks",
    "jack-of-all-trades": "jack_of_all_trades", "rating": "ratings", "resist": "resistances",
    "immune": "immunities", "vulnerable": "vulnerabilities", "initiative": "printed_initiative",
}  # fmt: skip


def check_none(
    history: History, before: Rulebook, book: Rulebook, whose: Collection[int] | None = None
) -> None:
    """By default, of everyone's."""
    found = list(dict.fromkeys(_orphans(history, before, book, whose)))
    if found:
        more = when(found[_NAMED:], f", and {len(found) - _NAMED:,} more")
        raise Refused(
            "That would orphan what {rules} has no place for: {found}{more}.",
            "Give the rulebook a place for it, or first take it off with {change_character}, "
            "{end_condition} or {void}. A score can be set to its default.",
            rules=book.system.name, found=listed(found[:_NAMED]), more=more,
            **uses("change_character", "end_condition", "void"),
        )  # fmt: skip


def _orphans(
    history: History, before: Rulebook, book: Rulebook, whose: Collection[int] | None
) -> Iterator[str]:
    sheets = state.sheets(history, state.roster(history) if whose is None else whose)
    cast = [who for who in sheets.values() if not who.retired]
    book = book.with_skills_of(cast)
    for who in cast:
        yield from (f"{who.name}'s {each}" for each in _of_a_sheet(who, before, book))
    for n, circumstance in state.in_force(history, whose).items():
        if not _are_meant(effects.of_circumstance(n, circumstance).phrases, book):
            yield f"the circumstance “{circumstance.label}” (#{n})"
    for name, own in book.setup.conditions.items():
        if not _are_meant(own.effects, book):
            yield f"the campaign's own condition {name}"


def _of_a_sheet(who: Character, before: Rulebook, book: Rulebook) -> Iterator[str]:
    for line in who.traits.values():
        if not _fits(line, book):
            yield f"power {line.name}" if line.power else line.words
    for held in (held for held in who.conditions.values() if not _holds(held, before, book)):
        yield held.words + when(held.name in book.conditions, " (which works otherwise there)")
    if who.concentrating and not book.system.has("save"):
        yield "concentration"
    if who.inspiration and not book.system.has("inspiration"):
        yield "inspiration"


def _fits(line: Trait, book: Rulebook) -> bool:
    system = book.system
    if line.kind in _FEATURES and not system.has(_FEATURES[line.kind]):
        return False
    if line.kind == "score":
        in_range = system.scores.least <= int(line.value or 0) <= system.scores.most
        return line.name in system.abilities and in_range
    if line.kind == "skill":
        printable = line.value is None or system.has("printed bonus")
        return line.name in book.skills and printable and not system.formulas
    if line.kind == "save":
        return line.name in system.abilities
    return _can_be_used(line.power, book) if line.power else True


def _can_be_used(power: Power, book: Rulebook) -> bool:
    needs = {
        "save": power.save or power.concentration, "attack": power.attacks,
        "natural": power.reaction,
        "initiative": power.rounds or power.until in ("turn-start", "turn-end"),
    }  # fmt: skip
    able = all(book.system.has(feature) for feature, needed in needs.items() if needed)
    return (
        able and book.conditions.keys() >= {*power.conditions} and _are_meant(power.effects, book)
    )


def _are_meant(some: Iterable[Phrase], book: Rulebook) -> bool:
    """Whether these rules would take them, were they typed."""
    features = {"minimum": "minimum", "reroll": "reroll_ones", "halved": "damage"}
    try:
        for phrase in some:
            if phrase.does in features:
                book.allow(features[phrase.does], "")
            else:
                phrases.effects(phrase.words, book)
    except Refused:
        return False
    return True


def _holds(held: ConditionAdded, before: Rulebook, book: Rulebook) -> bool:
    """What it does to hit points was settled when it began."""
    known = book.conditions.get(held.name)
    if known is None:
        had_effects = bool(before.condition(held.name, held.level))
        had_levels = bool(held.level) and held.name in before.conditions
        return held.at_zero or not (had_effects or had_levels)
    levelled = bool(held.level) == bool(known.levels) and held.level <= known.levels
    return levelled and held.effects == book.on_health(held.name, held.level)
