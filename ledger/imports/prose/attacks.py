"""An attack as it is printed: "Melee Weapon Attack: +4 to hit, reach 5 ft. Hit: 6 (1d8 + 2)"."""

import re
from dataclasses import dataclass

from ledger.imports import fighting
from ledger.imports.prose import hits
from ledger.imports.prose.text import even
from ledger.imports.sheets import FoundSheet
from ledger.imports.source import Unusable
from ledger.words import MAX_TEXT, when

_SORT = r"(?:melee|ranged?|weapon|spell|magic(?:al)?|natural|unarmed)(?:,? or | and |, |/| )"
# As in "melee or ranged weapon attack:", with the slips that files make in it.
_OPENING = re.compile(
    rf"\b(?P<sort>(?:{_SORT}){{1,5}})(?:attack(?: roll| weapon)?|damage(?=: \+))"
    r" ?(?::(?! melee| ranged)|[.,;]? ?(?=\(?[-+] ?[0-9]))"
)
# An opening with some or all of those words missing: "attack:", or just "+4 to hit".
_BARE = re.compile(r"(?P<sort>melee|ranged|)[:,.]? ?(?:attack(?: roll)?:|(?=[-+][0-9]+ to hit))")
# A sign and a number, unless it goes on as a sum, as in "+3 plus PB".
_BONUS = re.compile(
    r"[ :.]*\(?(?:([-+]) ?\+?|(?=[0-9]+ to hit))([0-9]{1,3})\b(?! ?[-+] ?\w| plus)\)?"
)
# The word "hit:" before the damage, which is not the one in "to hit".
_HIT = re.compile(r"(?<!\bto )\b(?:on a )?hit ?(?::[:,]? ?|[.;,]? ?(?=[0-9]+ ?\())|(?<=\. )hit\. ")
# Many files have lost the word "Hit". Then it is whatever follows the reach and the target.
_PAST_THE_AIM = re.compile(
    r"(?:\bft|feet|targets?|creatures?|tgt)\b(?:[.,;]* (?=[0-9]+(?: ?\([0-9]|d[0-9]| \w+ damage))"
    r"|,?\. (?=[0-9]|the |if |target )|, (?=the target ))"
    r"|[.:'] (?=[0-9]+ ?\([0-9]+d[0-9])"
)
# All that an ordinary reach and target say. Whatever is left of them is listed.
_USUAL = re.compile(
    r"\b(to hit|reach|ranged?|or|and|one|target|creature)\b|ft|feet|(?<![-+\d])\d+|[ .,;/()']"
)
# The shape that an attack has in any language.
_ANY = re.compile(r"[^.:0-9]{5,60}: ?\+[0-9]{1,2}\b[^:]{5,200}: ?[0-9]+ ?\([0-9]+d[0-9]")
_LONGEST_AIM = 400


@dataclass(frozen=True)
class _Printed:
    reaches: list[str]
    bonus: int
    hit: hits.Hit
    spell: bool
    others: list[str]


def is_attack(text: str) -> bool:
    """Even one that cannot be read. Spellcasting has its "+5 to hit with spell attacks"."""
    text = even(text)
    aimed = re.search(r"[0-9]\)? to hit(?! with| for|\))", text)
    return bool(_openings(text) or (aimed and re.search(r"\bhit:", text)) or _ANY.match(text))


def bonus_in(text: str) -> int | None:
    """That of the first attack that it prints, if any."""
    found = (_BONUS.match(opening.string, opening.end()) for opening in _openings(even(text)))
    return next((_number(bonus) for bonus in found if bonus), None)


def read(sheet: FoundSheet, name: str, text: str, magical: bool = False) -> None:
    try:
        found = _attacks(" ".join(even(text).split()))
    except Unusable as error:
        fighting.not_understood(sheet, name, error)
        return
    both = sum(len(printed.reaches) for printed in found) > 1
    for printed in found:
        for reach in printed.reaches:
            damage = printed.hit.damage(reach)
            is_magical = fighting.is_physical(damage) if printed.spell else magical
            called = name + when(both and reach == "ranged", " (ranged)")
            is_magical = is_magical or printed.hit.magical
            fighting.attack(sheet, called, printed.bonus, reach, damage, is_magical)
        others = (said.strip(" .,;-") for said in printed.others)
        sheet.left_out += [f"part of {name}: {said}" for said in others if said not in ("", "or")]


def _openings(text: str) -> list[re.Match[str]]:
    found = list(_OPENING.finditer(text))
    bare = _BARE.match(text)
    return [bare] if bare and not found else found


def _attacks(text: str) -> list[_Printed]:
    """One entry may print a weapon twice, for the hand and for the throw."""
    openings = _openings(text) if len(text) <= MAX_TEXT else []
    if not openings:
        raise Unusable("its text is not understood")
    first, last = openings[0], openings[-1]
    reaches = sorted(_reaches(opening["sort"], "") for opening in openings)
    if reaches == [["melee"], ["ranged"]] and _HIT.search(text, first.end(), last.start()):
        return [_attack(first, 0, last.start()), _attack(last, last.start(), len(text))]
    return [_attack(first, 0, len(text))]


def _attack(opening: re.Match[str], start: int, end: int) -> _Printed:
    text, sort = opening.string, opening["sort"]
    if not (bonus := _BONUS.match(text, opening.end(), end)):
        raise Unusable("its bonus is not understood")
    within = bonus.end(), min(end, bonus.end() + _LONGEST_AIM)
    if not (on_a_hit := _HIT.search(text, *within) or _PAST_THE_AIM.search(text, *within)):
        raise Unusable("it does not say what a hit does")
    aim = text[bonus.end() : on_a_hit.start() if on_a_hit.re is _HIT else on_a_hit.end()]
    reaches = _reaches(sort, aim)
    hit = hits.read(text[on_a_hit.end() : end].strip(), thrown=len(reaches) > 1)
    others = [text[start : opening.start()], when(_USUAL.sub("", aim), aim), *hit.others]
    return _Printed(reaches, _number(bonus), hit, "spell" in sort and "weapon" not in sort, others)


def _number(bonus: re.Match[str]) -> int:
    return int(f"{bonus[1] or ''}{bonus[2]}")


def _reaches(sort: str, aim: str) -> list[str]:
    said = [reach for reach, word in (("melee", "melee"), ("ranged", "range")) if word in sort]
    shown = [reach for reach, word in (("melee", "reach"), ("ranged", "range")) if word in aim]
    return said or shown or ["melee"]
