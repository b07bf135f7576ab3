"""Stat blocks in Markdown, as Homebrewery lays them out: in `{{monster}}`, a quote, or neither."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from ledger.imports.prose import attacks, text
from ledger.imports.sheets import FoundSheet
from ledger.imports.source import Source, Unusable
from ledger.imports.statblocks import printed
from ledger.imports.statblocks.printed import Block, Entry
from ledger.rules.d20.sheet import modifier_of
from ledger.words import signs

_LABELS = {
    "armor class": "ac", "armour class": "ac", "ac": "ac", "hit points": "hp", "hp": "hp",
    "initiative": "initiative", "saving throws": "saves", "saves": "saves", "skills": "skills",
    "damage resistances": "resistances", "damage resistance": "resistances",
    "resistances": "resistances", "damage immunities": "immunities",
    "damage immunity": "immunities", "immunities": "immunities",
    "damage vulnerabilities": "vulnerabilities", "damage vulnerability": "vulnerabilities",
    "vulnerabilities": "vulnerabilities", "condition immunities": "conditions",
    "condition immunity": "conditions", "senses": "senses", "languages": "languages",
    "language": "languages", "challenge rating": "cr", "challenge": "cr", "cr": "cr",
    "speed": "", "gear": "", "proficiency bonus": "", "proficiency": "", "pb": "", "xp": "",
}  # fmt: skip
_BOLD = r"(?:\*\*|__|<b>|<strong>)"
_LABEL = re.compile(
    rf"{_BOLD} ?({'|'.join(_LABELS)})[:.]? ?(?:\*\*|__|</b>|</strong>)(?: *:{{1,2}})?", re.I
)
_PROPERTY = re.compile(rf"(?:[-*+|] *)?{_LABEL.pattern}", re.I)
_HEADING = re.compile(r"(?:#{1,6} *|title: )([^#].*)")
_SECTION = re.compile(
    r"(?:[\w-]+ ){0,2}(?:(?:re)?actions?|traits?|features|abilities|spellcasting|spells)"
    r"(?: ?\(.*\))?:?"
)
# An entry's name in bold, which may have a stretch in italics, and then its text.
_TITLE = re.compile(r"[*_]{2,3} ?([^*_]+(?:[*_][^*_]+[*_][^*_]*)?)[*_]{2,3}[.:]?(.*)")
_PLAIN_TITLE = re.compile(r"([^.:]{1,60})[.:] ((?:Melee|Ranged) .*)")
# Words in bold that belong to the entry above them.
_NO_TITLE = re.compile(
    r"(?:(?:melee|ranged)\b.*\battack.*|hit(?: or miss)?|miss|at will|cantrips.*|[0-9].*"
    r"|(?:\w+ )?failure.*|success|trigger|response|\w+ saving throw)[.:]?"
)
_HOW_MANY = re.compile(r"[\w' -]{1,60} can take \w+ legendary actions?, choosing")
_ABILITY = r"\b(str|dex|con|int|wis|cha)(?:ength|terity|stitution|elligence|dom|risma)?\b"
# An ability and its score, and perhaps its modifier and its save: "dex 14 +2 +4".
_SCORE = re.compile(rf"{_ABILITY}:? ([0-9]+)(?: \(?([-+][0-9]+)\)?)?(?: ([-+][0-9]+))?")
_SIZE = re.compile(r"(?:Tiny|Small|Medium|Large|Huge|Gargantuan) (?:[a-z]|.*,)")
_UNSEEN = re.compile(r"<!--.*?(?:-->|\Z)|<style.*?(?:</style>|\Z)", re.S)
# Homebrewery's braces, and the HTML that only lays a page out.
_STYLING = re.compile(r"\{\{[^\s{}]*|\}\}|\{[^{}]*\}|</?(?:div|span|img)[^<>]*>|&[ne][bm]sp;")
# A line that says nothing: a page break, a rule, a fence, a picture or a block's id.
_LAYOUT = re.compile(r"\\(?:page|column)\w*.*|[-_*: |]*|`{3,}.*|!\[.*|\^\w+")


class _Line(NamedTuple):
    number: int
    text: str
    box: int
    """The line on which its `{{monster}}` or quote opens, or 0."""

    @property
    def heading(self) -> str:
        found = _HEADING.fullmatch(self.text)
        return text.line(found[1].rstrip("# ")) if found else ""

    @property
    def opens_a_section(self) -> bool:
        return bool(_SECTION.fullmatch(self.heading.lower()))

    @property
    def label(self) -> str | None:
        found = _PROPERTY.match(self.text)
        return _LABELS[found[1].lower()] if found else None


def holds_any(note: str) -> bool:
    if "{{monster" in note:
        return True
    return bool(_LABEL.search(note)) and any(line.label == "ac" for line in _lines(note))


def read(source: Source, name: str, note: str) -> Iterator[FoundSheet]:
    lines = list(_lines(note)) if holds_any(note) else []
    unread = {n for n, line in enumerate(note.split("\n"), 1) if "{{monster" in line}
    variants = {line for line in lines if line.heading.lower().startswith("variant")}
    for start, end in pairwise([*_starts(lines), len(lines)]):
        own = _own(lines[start:end])
        unread -= {line.box for line in own}
        variants.difference_update(own)
        title = own[0].heading or name.rpartition("/")[2].removesuffix(".md")
        place = f"{name}, line {own[0].number}"
        with printed.or_skipped(source, place, title):
            block = _block(place, title, own)
            texts = (entry.text for entry in block.entries)
            # A suit of armour has an armour class too, and is no monster.
            if block.hp or block.scores or any(map(attacks.is_attack, texts)):
                yield printed.sheet(block)
    for box in sorted(unread):
        source.skip(f"{name}, line {box}", "it has no line with **Armor Class** or **AC**")
    for line in sorted(variants):
        source.skip(f"{name}, line {line.number}", f"“{line.heading}” is no whole stat block")


def _lines(note: str) -> Iterator[_Line]:
    """Those that say something, without the marks of their boxes."""
    note = _UNSEEN.sub(lambda found: "\n" * found[0].count("\n"), note)
    box = depth = 0
    for number, line in enumerate(note.split("\n"), 1):
        quoted, opens = line.lstrip().startswith(">"), "{{monster" in line
        if opens:
            box, depth = number, 0
        elif not depth and (quoted or not line.strip()):
            box = (box or number) if quoted else 0
        words = re.sub(r"^(?:[\s>]|<br ?/?>)+", "", _STYLING.sub(" ", line)).strip()
        if not _LAYOUT.fullmatch(words):
            yield _Line(number, words, box)
        if depth or opens:
            depth = max(0, depth + line.count("{{") - line.count("}}"))
            box = box if depth else 0


def _starts(lines: list[_Line]) -> list[int]:
    """A block begins at the heading before its armour class."""
    starts: list[int] = []
    heading, box = None, 0
    for at, line in enumerate(lines):
        if line.heading and not (_SIZE.match(line.heading) or line.opens_a_section):
            heading = at
        elif line.label == "ac" and not (heading is None and box and line.box == box):
            starts.append(at if heading is None else heading)
            heading, box = None, line.box
    return starts


def _own(lines: list[_Line]) -> list[_Line]:
    """A block may go on in another box, or after its box, under a heading such as Actions."""
    armour = next(at for at, line in enumerate(lines) if line.label == "ac")
    box = lines[armour].box
    own = [line for line in lines[1:armour] if line.box == box]
    for line in lines[armour or 1 :]:
        if line.opens_a_section:
            box = line.box
        elif line.heading and not (box and line.box == box):
            break
        if line.box or not box:
            own.append(line)
    return [lines[0], *own]


def _block(place: str, name: str, lines: list[_Line]) -> Block:
    said: dict[str, str] = defaultdict(str)
    block, table, section = Block(place, name), [], ""
    for line in lines[1:] if lines[0].heading else lines:
        if line.heading:
            section = _section(line.heading) if said else ""
        elif line.label is not None and not (section and block.entries):
            _, *parts = _LABEL.split(line.text)
            for label, words in zip(parts[::2], parts[1::2], strict=True):
                field, value = _LABELS[label.lower()], text.line(words).strip(" |")
                said[field] += f"; {value}" if said[field] else value
        elif not block.entries and _is_of_scores(line.text):
            table.append(" ".join(signs(text.line(line.text)).replace("|", " ").lower().split()))
        elif said:
            _add(block, section or "traits", line.text)
    _scores(block, table)
    return replace(
        block, ac=said["ac"], hp=said["hp"], cr=said["cr"], initiative=said["initiative"],
        saves=block.saves + printed.bonuses(said["saves"]), skills=printed.bonuses(said["skills"]),
        defences=said, condition_immunities=said["conditions"], senses=said["senses"],
        languages=said["languages"], pathfinder="Fort" in said["ac"],
    )  # fmt: skip


def _section(heading: str) -> str:
    words = heading.lower().rstrip(":")
    return next((f"{kind} actions" for kind in ("legendary", "mythic") if kind in words), words)


def _is_of_scores(line: str) -> bool:
    plain = text.line(line).lower()
    return "|" in line or bool(re.match(rf"(?:- )?{_ABILITY}:? (?:[0-9]|dex)", plain))


def _scores(block: Block, table: list[str]) -> None:
    """The 2014 table has the names above the scores, and the 2024 one has them beside."""
    above: list[str] = []
    for row in table:
        for ability, score, modifier, save in _SCORE.findall(row):
            block.scores[ability] = score
            if save and save != modifier:
                block.saves.append((ability, save))
        numbers = re.findall(r"[-+]?[0-9]+", re.sub(r"\([^()]*\)", "", row))
        if not numbers:
            above = re.findall(_ABILITY, row) or above
        elif len(numbers) == len(above) and row.startswith("sav"):
            saves = zip(above, numbers, strict=True)
            block.saves += [
                (ability, save)
                for ability, save in saves
                if int(save) != modifier_of(int(block.scores[ability]))
            ]
        elif len(numbers) == len(above) and above[0] not in block.scores:
            block.scores |= dict(zip(above, numbers, strict=True))
    if table and block.scores.keys() != set(printed.ABILITIES):
        raise Unusable("its table does not give six scores")


def _add(block: Block, section: str, line: str) -> None:
    """A line with no title of its own goes on from the one before."""
    line = re.sub(r"^[-*+] +(?=[*_]{2})", "", re.sub("</?(?:b|i|em|strong)>", "*", line))
    line = re.sub(" *::", "", line)  # Homebrewery's hanging indent.
    titled = _TITLE.match(line) or _PLAIN_TITLE.match(text.line(line))
    last = block.entries[-1] if block.entries and block.entries[-1].section == section else None
    if titled and (attacks.is_attack(titled[2]) or not _NO_TITLE.fullmatch(text.even(titled[1]))):
        block.entries.append(Entry(section, titled[1], titled[2]))
    elif _HOW_MANY.match(text.line(line)):  # It may have slipped above its heading.
        block.legendary += f"{line}\n"
    elif last:
        block.entries[-1] = last._replace(text=f"{last.text}\n{line}")
    elif section == printed.LEGENDARY:
        block.legendary += f"{line}\n"
    else:
        block.entries.append(Entry(section, "", line))
