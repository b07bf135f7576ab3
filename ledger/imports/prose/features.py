"""From a creature's traits and actions to counters and powers."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ledger.imports.prose import limits, multiattacks, saves
from ledger.imports.prose.limits import Limit
from ledger.imports.prose.saves import Blast
from ledger.imports.prose.text import even
from ledger.imports.sheets import FoundSheet
from ledger.requests import Sheet
from ledger.words import MAX_TEXT, when

LEGENDARY_ACTIONS = "legendary actions"
LEGENDARY_RESISTANCE = "legendary resistance"
_SPELLINGS = {"legendary action": LEGENDARY_ACTIONS, "legendary resistances": LEGENDARY_RESISTANCE}
_BREATHS = ("breath weapons", "breath weapon")
_MAGIC_WEAPONS = re.compile(
    r"(?:'s?|its|his|her|their) (?:weapon )?attacks are magical(?=\.|$| and)"
)
_SUCCEEDS = re.compile(
    r"(?:if|when) [^.,]{1,60} fails a (?:saving throw|save), \w+ can choose to succeed instead\.?"
)
# The title of an entry inside another: a few capitalised words, such as "Wing Attack (Costs 2
# Actions).", where a sentence could start.
_OPTION = re.compile(
    r"(?:^|(?<=[.:\n]))\s?(?:- )?((?:[A-Z][\w'-]+)(?: (?:of |the |a |and )*[A-Z][\w'-]+){0,3}"
    r"(?: \([^()]{1,60}\))?)\.(?=\s+[A-Z])"
)


@dataclass(frozen=True)
class StoredSave:
    """A save as a program keeps it, beside the words."""

    ability: str
    dc: int
    """Or 0, if it was left blank."""
    damage: list[str]
    half: bool | None = None


@dataclass(frozen=True)
class Feature:
    title: str
    text: str
    listed_as: str
    """If nothing of it comes in. One that is listed elsewhere, or need not be, has nothing here."""
    legendary: int = 0
    """Its cost in legendary actions."""
    limit: Limit | None = None
    spends: tuple[str, ...] = ()
    """Counters other than its own."""
    attack: bool = False
    """Whether it was read as an attack."""
    free: bool = False
    """A staff's charges are not for hitting with it."""
    stored_saves: tuple[StoredSave, ...] = ()

    @cached_property
    def heading(self) -> limits.Heading:
        return limits.heading(even(self.title))

    @cached_property
    def name(self) -> str:
        return name_of(self.title)


def name_of(title: str) -> str:
    name = limits.bare(even(title)).removeprefix("legendary action: ")
    return _SPELLINGS.get(name, name)


def has_magic_weapons(texts: Iterable[str]) -> bool:
    """Not if it holds only at times, as in "While it rages, its attacks are magical"."""
    sentences = (said for text in texts for said in re.split(r"(?<=\.)\s|\n", even(text)))
    return any(
        _MAGIC_WEAPONS.search(said) and "," not in said.partition("magical")[0]
        for said in sentences
    )


def add_counter(sheet: FoundSheet, name: str, limit: Limit) -> None:
    """The first word on a counter stands, so a program's numbers go before its prose."""
    amount = f"{limit.most}{when(limit.per, f' per {limit.per}')}"
    line = Sheet(counters=[f"{name}={amount}"])
    if not has_counter(sheet, name):
        sheet.lines[f"the counter {name}"] = line
        _leave_out(sheet, name, [limit.lost])
    elif sheet.lines[f"the counter {name}"] != line:
        _leave_out(sheet, name, [f"{amount}, which the file says too"])


def has_counter(sheet: FoundSheet, name: str) -> bool:
    return f"the counter {name}" in sheet.lines


def read_spells(sheet: FoundSheet, text: str) -> None:
    text = even(text)
    for name, limit in (*limits.slots(text), *limits.daily_spells(text)):
        add_counter(sheet, name, limit)


def read(sheet: FoundSheet, features: Sequence[Feature]) -> None:
    """Once the attacks are on the sheet."""
    for feature in features:
        _count(sheet, feature)
    features = _with_options(sheet, features)
    for feature in features:
        if feature.name == LEGENDARY_ACTIONS or _add_power(sheet, feature):
            continue
        if has_counter(sheet, feature.name) and not feature.attack:
            _leave_out(sheet, feature.title, ["what it does"])
        elif feature.listed_as and not _says_only_magic(feature):
            sheet.left_out.append(feature.listed_as)
    if any(feature.legendary for feature in features) and not has_counter(sheet, LEGENDARY_ACTIONS):
        sheet.left_out.append(f"the number of {LEGENDARY_ACTIONS} (not in the file)")


def _says_only_magic(feature: Feature) -> bool:
    one_sentence = re.fullmatch(r"[^.]*magical\.?", even(feature.text))
    return bool(one_sentence) and has_magic_weapons([feature.text])


def _count(sheet: FoundSheet, feature: Feature) -> None:
    if feature.name == LEGENDARY_ACTIONS:
        limit = limits.legendary_actions(even(feature.text))
        limit = limit or (feature.limit and replace(feature.limit, per="turn"))
    else:
        limit = feature.limit or feature.heading.limit
    if limit and feature.name:
        add_counter(sheet, feature.name, limit)
    if "spellcasting" in feature.name:
        read_spells(sheet, feature.text)


def _with_options(sheet: FoundSheet, features: Sequence[Feature]) -> list[Feature]:
    """One entry may hold several, as "Breath Weapons" does. Foundry may have each twice."""
    options: list[Feature] = []
    plain: list[Feature] = []
    for feature in features:
        if held := list(_options(sheet, feature)):
            options += held
        else:
            plain.append(feature)
    # Of one that is there twice, the entry of its own stays, at the higher of the two costs.
    costs = {option.name: option.legendary for option in options if option.legendary}
    for place, feature in enumerate(plain):
        if feature.legendary:
            cost = max(feature.legendary, costs.get(feature.name, 0))
            plain[place] = replace(feature, legendary=cost)
    twins = {(each.name, bool(each.legendary)) for each in plain}
    return [each for each in options if (each.name, bool(each.legendary)) not in twins] + plain


def _options(sheet: FoundSheet, feature: Feature) -> Iterator[Feature]:
    opening, *parts = _OPTION.split(feature.text.replace("’", "'"))
    legendary = feature.name == LEGENDARY_ACTIONS
    if not legendary and (feature.attack or not re.search("one of the following breath", opening)):
        return
    for title, text in zip(parts[::2], parts[1::2], strict=True):
        if "legendary action" in title.lower():
            continue
        option = Feature(
            title, text, f"{title} ({feature.name})", stored_saves=feature.stored_saves
        )
        if legendary:
            option = replace(option, legendary=option.heading.cost or 1, stored_saves=())
        elif has_counter(sheet, feature.name):
            option = replace(option, spends=(feature.name,))
        _count(sheet, option)
        yield option


def _add_power(sheet: FoundSheet, feature: Feature) -> bool:
    costs, label = _costs(sheet, feature), f"the power {feature.name}"
    clauses, others = _deed(sheet, feature, bool(costs))
    if not clauses or not feature.name:
        return False
    spending = [f"spends {cost}" for cost in costs]
    line = Sheet(powers=[f"{feature.name}={'; '.join(clauses + spending)}"])
    if sheet.lines.setdefault(label, line) != line:
        sheet.left_out.append(f"{feature.title} (another power has its name)")
    else:
        in_title = [] if feature.attack else feature.heading.others
        _leave_out(sheet, feature.title, others + in_title)
    return True


def _costs(sheet: FoundSheet, feature: Feature) -> list[str]:
    costs = list(feature.spends)
    if has_counter(sheet, feature.name) and not feature.spends:
        costs.append(feature.name)
    if not costs and feature.name.endswith(" breath"):
        costs += [name for name in _BREATHS if has_counter(sheet, name)][:1]
    if feature.legendary:
        cost = max(feature.legendary, feature.heading.cost)
        costs.append(LEGENDARY_ACTIONS + when(cost > 1, f" {cost}"))
    return costs


def _deed(sheet: FoundSheet, feature: Feature, costs: bool) -> tuple[list[str], list[str]]:
    """The clauses for what it does, and what its text says besides."""
    text = even(feature.text)
    if len(text) > MAX_TEXT:
        return [], []
    if feature.name == LEGENDARY_RESISTANCE:
        found = _SUCCEEDS.match(text)
        sure = costs and (found or not text)
        return (["succeed"], [text[found.end() if found else 0 :]]) if sure else ([], [])
    if feature.name == "multiattack" or feature.legendary:
        routine = multiattacks.read(text, sheet.weapons, "attack" in sheet.covers)
        if routine and not (feature.legendary and re.search("saving throw|damage", text)):
            return routine.clauses, routine.others
    if feature.attack:
        # An attack needs a power only so that it is paid for. A breath may be filed as one.
        paid = costs and not feature.free and not saves.read(text)
        weapon = paid and multiattacks.meant(even(feature.title), sheet.weapons)
        return ([f"1 attack with {weapon}"], []) if weapon else ([], [])
    blast = _blast(text, feature.stored_saves)
    return (blast.clauses, blast.others) if blast else ([], [])


def _blast(text: str, stored: Sequence[StoredSave]) -> Blast | None:
    """Where the words and the numbers differ, one was changed, and nothing says which."""
    if blast := saves.read(text):
        return blast if not stored or any(_agree(blast, save) for save in stored) else None
    has_own_numbers = re.search(r"[0-9]d[0-9]|\bdc\b|\bhits?\b", text)
    if len(stored) != 1 or has_own_numbers:
        return None
    [save] = stored
    if not (save.damage and save.dc):
        return None
    # Foundry's own "half" is only a default, so any words about the damage come first.
    if re.search(r"half (as much )?damage on a success", text):
        half = True
    elif "damage" in text or save.half is None:
        return None
    else:
        half = save.half
    others = [when(text, "what its description adds")]
    return Blast(save.ability, save.dc, save.damage, half, others=others)


def _agree(blast: Blast, save: StoredSave) -> bool:
    dealt = not save.damage or set(blast.damage) <= set(save.damage)
    halved = not (blast.half and save.half is False)
    return blast.ability == save.ability and save.dc in (0, blast.dc) and dealt and halved


def _leave_out(sheet: FoundSheet, title: str, others: Iterable[str]) -> None:
    name = limits.bare(title)
    sheet.left_out += [f"part of {name}: {rest}" for said in others if (rest := said.strip(" .\n"))]
