"""An item's description as Foundry shows it, with the numbers that it fills in."""

import re
from collections.abc import Mapping
from typing import Any

from ledger.imports import markup
from ledger.imports.foundry.formulas import data_of
from ledger.imports.jsons import at
from ledger.imports.prose.features import StoredSave
from ledger.imports.prose.saves import ABILITIES

_SECRET = re.compile(r'<section[^<>]*class="secret"[^<>]*>(.*?)</section>', re.S)
_BREAK = re.compile(r"</(?:p|li|div|h[1-6])>|<br ?/?>")
# As in "[[/damage 2d6 fire]]{label}": a command, its words and a label.
_ENRICHER = re.compile(r"\[\[/?(\w+) ?([^][]*)\]\](?:\{([^{}]*)\})?")
# As in "@UUID[Compendium.x]{label}" or "&Reference[prone]".
_LINK = re.compile(r"[@&]\w+\[([^][]*)\](?:\{([^{}]*)\})?")
_ABILITIES = {name[:3]: name for name in ABILITIES}
_UNKNOWN = "…"


def text(item: Any, names: Mapping[str, str], rolls: Mapping[str, StoredSave]) -> str:
    """`names` are of the actor's items, and `rolls` of this one's saves, each by its id."""
    stored = at(data_of(item), "description", "value") or at(data_of(item), "description")
    if not isinstance(stored, str):
        return ""
    # dnd5e's monsters have their rules in a secret section, and after it a blurb for the players.
    stored = "\n".join(_SECRET.findall(stored)) or stored
    lines = "\n".join(filter(None, map(markup.stripped, _BREAK.split(stored))))
    lines = _LINK.sub(lambda link: link[2] or link[1].partition(" apply=")[0], lines)
    shown = _ENRICHER.sub(lambda found: _shown(found, names, rolls), lines)
    return re.sub(r"\bdamage damage\b", "damage", shown.replace("*", ""))


def _shown(found: re.Match[str], names: Mapping[str, str], rolls: Mapping[str, StoredSave]) -> str:
    command, words, label = found.groups("")
    if command == "item":
        return label or names.get(words.rpartition(".")[2], words)
    if command in ("r", "roll"):
        return words.partition("#")[0].strip()
    if command == "lookup" and words.startswith("@name"):
        return "monster"
    named = re.search(r"activity=(\w+)", words)
    roll = rolls.get(named[1]) if named else next(iter(rolls.values()), None)
    own = re.sub(r"activity=\w+|format=\w+|average(=true)?|extended|long", "", words).split()
    if command == "damage" and own:
        return " ".join(own).replace("type=", "") + " damage"
    if roll and command == "damage" and roll.damage and (named or len(rolls) == 1):
        return " plus ".join(f"{part} damage" for part in roll.damage)
    if roll and roll.dc and command == "save" and not own:
        throw = " saving throw" if "long" in words else ""
        return f"DC {roll.dc} {_ABILITIES.get(roll.ability, _UNKNOWN)}{throw}"
    if roll and roll.dc and own[:1] == ["@save.dc.value"]:
        return str(roll.dc)
    if roll and own[:1] == ["@damage.onSave"] and roll.half:
        return "half"
    return label or _UNKNOWN
