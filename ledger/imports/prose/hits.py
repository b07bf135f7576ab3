"""What every hit deals, told apart from what only some do."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from ledger.dice.damage import TYPES
from ledger.imports.prose.saves import ABILITIES
from ledger.imports.source import Unusable
from ledger.words import when

_TYPE = f"(?:{'|'.join(TYPES)})"
_DICE = r"[0-9]*d[0-9]+(?: ?(?:[-+]|plus) ?[0-9]+(?: ?d[0-9]+)?\b(?! ?\())*"
# Either bracket may be missing, and the type may have slipped inside them.
_AMOUNT = rf"(?:(?:[0-9]+ ?)?\(|[0-9]+ )?(?P<dice>{_DICE})\)*|(?P<flat>[0-9]+)\b(?: \([-+ 0-9]+\))?"
_CHOICE = rf"{_TYPE}(?:(?:,? {_TYPE})*,? or {_TYPE})?"
# A type of some other game's. These few words are none, and say that it is not a hit's own damage.
_ODD = rf"(?!ongoing|extra|additional|more|less|sanity|{'|'.join(ABILITIES)})[a-z]+"
# One amount and its type, as in "6 (1d8 + 2) piercing damage". After a bracket the type may be
# missing.
_PART = re.compile(
    rf"(?:{_AMOUNT})(?:,? ?(?:points? of )?(?P<magical>magic(?:al)? )?"
    rf"(?:(?P<type>{_CHOICE})\b\)?(?: damage)?|(?:(?P<odd>{_ODD}) )?damage\b)\)?"
    r"|(?<=\))(?=$|\.| plus | of a type))"
)
_DEALS = re.compile(r"(?:(?:the )?(?:target|creature) takes |deals? )?")
_PLUS = re.compile(r",? (?:and also |plus |and |\+ ?)(?:an (?:additional|extra) |an? )?|, ")
_OR = re.compile(r",? \(?or ")
# After an amount, as in "2 damage for each swarm".
_MANY_TIMES = re.compile(r",? ?\(?(?:per|for each|for every|times|[x×] ?[0-9])\b")
# In the first sentence, a sign that its damage waits for a save or a turn.
_LATER = re.compile(r"[^.]*?\b(?:saving throw|save|ongoing|each round|at the (?:start|end) of)\b")
# What may follow an amount that every hit deals.
_SURE = re.compile(
    r"$|[.;]|,? (?:and|plus|\+)(?!\w)|,? \(?or (?!(?:takes? |one-)?half)|, (?:the|it)\b"
    r"| hit or miss| of (?:a|the) (?:random )?type\b| \([^()]*choice\)"
)
# When an amount is dealt, as in "if used with two hands", up to the next amount.
_PROVISO = re.compile(
    r",? ?\(?(?:if|when|while|with|in|at|on|as|against|to|for|from|vs)\b"
    r"(?:(?!,? or [0-9]| plus [0-9])[^,.;)])*\)?"
)
_AT_RANGE = re.compile(r"\b(?:at range|ranged|thrown)\b")


@dataclass
class Hit:
    dealt: list[str] = field(default_factory=list)
    at_range: list[str] = field(default_factory=list)
    """If it is other than in melee."""
    magical: bool = False
    others: list[str] = field(default_factory=list)
    """What the text says besides."""

    def damage(self, reach: str) -> list[str]:
        return (self.at_range if reach == "ranged" else []) or self.dealt


def read(text: str, thrown: bool) -> Hit:
    """`text` is what follows "Hit:". One that is `thrown` is a melee attack too."""
    opening = _DEALS.match(text)
    first = _PART.match(text, opening.end() if opening else 0)
    if not first or text.startswith((" at the ", " each "), first.end()):
        # A net deals nothing, and damage that waits for a save or a turn is not the hit's.
        tells_of_damage = re.match(r"[0-9(]|damage|[^.]*[0-9]\)? (?:\w+ )?damage", text)
        if tells_of_damage and not _LATER.match(text):
            raise Unusable("its damage is not understood")
        return Hit(others=[text])
    if _MANY_TIMES.match(text, first.end()):
        raise Unusable("its damage is not understood")
    hit = Hit(magical=bool(first["magical"]))
    parts = [first, *_added(text, first.end(), before_a_choice=True)]
    hit.dealt = [_damage(hit, part) for part in parts]
    at = _alternatives(hit, text, parts[-1].end(), thrown)
    # What is added after "or 7 with two hands" is dealt either way.
    for part in _added(text, at) if at > parts[-1].end() else ():
        damage, at = _damage(hit, part), part.end()
        hit.dealt.append(damage)
        if hit.at_range:
            hit.at_range.append(damage)
    hit.others.append(text[at:])
    return hit


def _run(text: str, at: int) -> list[re.Match[str]]:
    """The parts that are joined on from here."""
    parts = []
    while (plus := _PLUS.match(text, at)) and (part := _PART.match(text, plus.end())):
        parts.append(part)
        at = part.end()
    return parts


def _added(text: str, at: int, before_a_choice: bool = False) -> list[re.Match[str]]:
    """The last is left off if it runs on into "if the target is...", unless another sum follows
    that has as many parts: then the "if" is about all of them."""
    parts = _run(text, at)
    if not parts or _SURE.match(text, parts[-1].end()):
        return parts
    proviso = before_a_choice and _PROVISO.match(text, parts[-1].end())
    if proviso and len(_alternative(text, proviso.end())) > len(parts):
        return parts
    # In "8 piercing damage, plus 4 piercing damage and 9 cold damage if", the comma parts them.
    joints = [text[one.end() : other.start()] for one, other in pairwise(parts)]
    if text.startswith(", plus ", at) and set(joints) == {" and "}:
        return [] if text.startswith(" if ", parts[-1].end()) else parts[:-1]
    return parts[:-1]


def _alternative(text: str, at: int) -> list[re.Match[str]]:
    first = (word := _OR.match(text, at)) and _PART.match(text, word.end())
    return [first, *_run(text, first.end())] if first else []


def _alternatives(hit: Hit, text: str, start: int, thrown: bool) -> int:
    """Reads past ", or 8 (1d10 + 3) slashing damage with two hands", and says where it ends."""
    usual = _PROVISO.match(text, start)
    at = usual.end() if usual else start
    if not _alternative(text, at):
        return start
    while parts := _alternative(text, at):
        proviso = _PROVISO.match(text, parts[-1].end())
        said = proviso[0] if proviso else ""
        at = (proviso or parts[-1]).end()
        if thrown and _AT_RANGE.search(said) and "melee" not in said:
            hit.at_range = [_damage(hit, part) for part in parts]
        elif thrown and usual and _AT_RANGE.search(usual[0]) and "two hand" not in said:
            hit.at_range, hit.dealt = hit.dealt, [_damage(hit, part) for part in parts]
        else:
            hit.others.append(text[start:at])
        start = at
    return at


def _damage(hit: Hit, part: re.Match[str]) -> str:
    """As a sheet has it: "1d8+2 piercing"."""
    amount = (part["dice"] or part["flat"]).replace("plus", "+").replace(" ", "")
    damage_type, *choices = re.findall(_TYPE, part["type"] or "") or [""]
    if not damage_type:
        odd = when(part["odd"], f" ({part['odd']})")
        hit.others.append(f"the type of its {amount} damage{odd}")
    if choices:
        hit.others.append(f"its choice of {' or '.join(choices)} in place of {damage_type}")
    return f"{re.sub('^d', '1d', amount)} {damage_type}".strip()
