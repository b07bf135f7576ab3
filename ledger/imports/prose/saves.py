"""A save against damage, as the 2014 rules, the 2024 rules and a5e each word it."""

import re
from dataclasses import dataclass, field

from ledger.imports.fighting import PART, damage_in
from ledger.words import when

ABILITIES = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
_CONDITIONS = (
    "blinded|charmed|deafened|frightened|incapacitated|paralyzed|poisoned|restrained|stunned"
)
_ABILITY = f"({'|'.join(ABILITIES)}|str|dex|con|int|wis|cha)"
# "dc 13 dexterity saving throw", or in 2024 "dexterity saving throw: dc 13".
_SAVE = re.compile(
    rf"dc ?([0-9]{{1,2}}) {_ABILITY} (?:saving throw|save)(?: against (?:this magic|\w+))?"
    rf"|{_ABILITY} saving throw ?: ?dc ([0-9]{{1,2}})\b"
)
_DAMAGE = rf"(?P<damage>{PART}(?:,? (?:plus|and) {PART})*)"
_VICTIM = r"(?:it|they|(?:an?|the|each|that) (?:creature|target)|creatures|targets)"
_FAILS = r"on a (?:failed save|failed saving throw|failed one|failure|fail)\b"
_MAKES = r"on a success(?:ful (?:one|saving throw|save))?\b"
# Damage that runs on into "at the start of each turn" or "or 20 if..." is not what a failure deals.
_ENDS = r"(?=$|[.;]| success:| and\b|, (?:and|is|falls|or (?:takes )?half)\b| or (?:takes )?half)"
_THEN = r"(?P<then>,? and (?:being|falling|becoming|gaining|is|are|falls) [^.,]{1,100}?)?"
# What follows the save. In turn: "taking X on a failed save", "or take X", "on a failure, it takes
# X", "a creature that fails takes X", and the 2024 "failure: X".
_FAILURES = [
    re.compile(rf"(?:,? taking|\. {_VICTIM} takes?) {_DAMAGE}{_THEN},? {_FAILS}"),
    re.compile(rf",? or (?:take|takes|suffer) {_DAMAGE}{_ENDS}"),
    re.compile(rf"\. {_FAILS},? {_VICTIM} takes? {_DAMAGE}{_ENDS}"),
    re.compile(rf"\. {_VICTIM} that fails(?: the save| the saving throw)? takes {_DAMAGE}{_ENDS}"),
    re.compile(rf"(?P<whom>[^:]{{0,300}}?)(?<!first)(?<!1st) failure: {_DAMAGE}{_ENDS}"),
]
_HALF_OF_IT = r"(?:only )?half(?: as much| the| that| of the)?(?: \w+)??(?: damage)?"
# "or half as much on a success", "on a success, it takes half", or "success: half damage".
_HALF = re.compile(
    rf"^,? (?:or|and) (?:taking |takes )?{_HALF_OF_IT},? {_MAKES}"
    rf"|(?<=\. ){_MAKES},? {_VICTIM} (?:only )?takes? {_HALF_OF_IT}(?=$|[.,]| and| but| only)"
    r"|(?<!or )success: half damage(?: only)?(?=$|\.| failure)"
)
# A sign that a success does something to the damage, in words that are not those above.
_OTHER_SUCCESS = re.compile(r"\bhalf\b(?! (?:its|their|his|her) )|(?<!or )succe[^.]*damage")
_BECOMES = r",? and (?:the target |it )?(?:be|is|being|becomes?|becoming|has the|have the|fall\w*)"
_PRONE = re.compile(rf"{_BECOMES} (?:knocked )?prone(?: condition)?(?=$|\.)")
# "Its next turn" is the victim's, and a power can count only its user's.
_FOR_A_TURN = re.compile(
    rf"{_BECOMES} ({_CONDITIONS})(?: condition)? until the (start|end) of the "
    r"(?!target|creature|victim)[\w -]{1,30}'s next turn(?=$|\.)"
)
_AREA = re.compile(r"\b(cone|line|radius|cube|sphere|cylinder|emanation|area|within)\b")
_PROVISO = re.compile(r"\b(if|when|whenever|while|unless|only|starts|ends|that is|that has|then)\b")
# The words that lead up to the DC, as in "must succeed on a".
_ASKS = re.compile(r"(?:^the target )?\b(?:must )?(?:makes?|succeed on) an? ?$")


@dataclass(frozen=True)
class Blast:
    ability: str
    dc: int
    damage: list[str]
    half: bool
    condition: list[str] = field(default_factory=list)
    """Clauses: which, and for how long."""
    others: list[str] = field(default_factory=list)
    """What the text says besides."""

    @property
    def clauses(self) -> list[str]:
        save = f"{self.ability} save {self.dc} for {'half' if self.half else 'none'}"
        return [save, f"{' + '.join(self.damage)} damage", *self.condition]


def read(text: str) -> Blast | None:
    text = " ".join(text.split())
    if not (save := _SAVE.search(text)):
        return None
    before, after = text[: save.start()], text[save.end() :]
    failure = next(filter(None, (shape.match(after) for shape in _FAILURES)), None)
    follows_on = re.search(r"[0-9]\)? \w+ damage|saving throw|\bhit:|to hit|following", before)
    if not failure or follows_on:
        return None
    said, rest = failure.groupdict(""), after[failure.end() :]
    if "saving throw" in said.get("whom", ""):
        return None
    # Only what comes before any further save is about this one.
    next_save = _SAVE.search(rest)
    end = next_save.start() if next_save else len(rest)
    own, further = rest[:end], rest[end:]
    own, halves = _HALF.subn("", own, 1)
    if not halves and _OTHER_SUCCESS.search(own + further):
        return None
    condition, own = _condition(said.get("then", "") + own)
    others = [*_provisos(before), *_provisos(said.get("whom", "")), _tidied(own + further)]
    older_dc, older_ability, newer_ability, newer_dc = save.groups()
    return Blast(
        ability=(older_ability or newer_ability)[:3],
        dc=int(older_dc or newer_dc),
        damage=damage_in(said["damage"]),
        half=bool(halves),
        condition=condition,
        others=list(filter(None, others)),
    )


def _condition(rest: str) -> tuple[list[str], str]:
    """Its clauses, and the text without it."""
    if found := _PRONE.match(rest):
        spared = r" and (?:isn't|is not|aren't|are not) knocked prone(?=$|\.)"
        return ["prone"], re.sub(spared, "", rest[found.end() :])
    if found := _FOR_A_TURN.match(rest):
        return [found[1], f"until {found[2]} of next turn"], rest[found.end() :]
    return [], rest


def _provisos(text: str) -> list[str]:
    """An area, like an attack's reach, has no place on a sheet: the GM says who is in it."""
    sentences = (_tidied(_ASKS.sub("", said)) for said in re.split(r"(?<!ft)\. ", text))
    return [when(_PROVISO.search(said) or not _AREA.search(said), said) for said in sentences]


def _tidied(text: str) -> str:
    return re.sub(r"\.( ?\.)+", ".", text).strip(" .,;")
