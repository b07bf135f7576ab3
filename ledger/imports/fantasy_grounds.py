"""Fantasy Grounds' chatlog.html, where a roll is the `[formula = total]` that ends a line."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from datetime import datetime

from ledger.events import ImportedKind
from ledger.imports import found, streams
from ledger.imports.found import Found, Keys, Thrown
from ledger.imports.source import MALFORMED, Source, Unusable

NAME = "Fantasy Grounds"
_STARTED = re.compile(r"(?:Session|Chat log) started at ([\d.-]{8,10}) / (\d\d?:\d\d(?::\d\d)?)")
# A die's letter is its colour: green for advantage, red for disadvantage, purple for an effect.
_DIE = re.compile(r"(?<![a-z])[dgrpby](?:0*[1-9]|F\b|%)", re.IGNORECASE)
# A die that has no shape, such as a table's d35, is thrown out of sight and told in the text.
_UNSHAPED = re.compile(r"\[d(\d{1,9})=(\d{1,9})\]")
# A tag that hides a roll, or the arrow of a whisper before the speaker's colon.
_SECRET = re.compile(r"\[(?:TOWER|GM|SECRET|HIDDEN|BLIND|W|WHISPER)\]|^[^:]*->", re.IGNORECASE)
_TAG = re.compile(r"\[([^\[\]]*)\]")
_KINDS: dict[str, ImportedKind] = {"ATTACK": "attack", "DAMAGE": "damage", "DEATH": "death-save"}
_NAMES = {
    "INIT": "Initiative", "DEATH": "Death save", "CONCENTRATION": "Concentration",
    "RECOVERY": "Recovery",
}  # fmt: skip


def recognises(source: Source) -> bool:
    marks = r"<b>(?:Session|Chat log) started at|</font>\s*\[|\A\s*<font color"
    return (
        bool(re.search(marks, source.head, re.IGNORECASE))
        and source.opening == "<"
        and not any(mark in source.text for mark in ("data-messageid", "var msgdata"))
    )


def read(source: Source) -> Iterator[Found]:
    keys, session, when, number = Keys(NAME), "", "", 1
    for line in streams.split(r"(?i)(?=<br\b|<font\b|<b>)", source.text):
        source.advance(1)
        before, _, after = re.sub("(?i)</font>", "</font>", line).partition("</font>")
        place = "line " + str(number + before.count("\n"))
        number += line.count("\n")
        try:
            said, result = _words(before), _words(after)
            if started := _STARTED.match(said):
                session, when = started[0], _moment(started[1], started[2])
                if not when:
                    source.warnings.append(
                        f"{place}: '{session}' is no date, so its rolls have none."
                    )
            elif "[" in result and (_DIE.search(result) or _UNSHAPED.search(said)):
                yield _roll(keys, session, when, said, result)
            elif _quotes_a_roll(said):
                raise Unusable("it is typed or quoted text, not a roll that the table made")
        except MALFORMED as error:
            source.skip_malformed(place, error)


def _quotes_a_roll(said: str) -> bool:
    return any("=" in tag and _DIE.match(tag.lstrip("0123456789")) for tag in _TAG.findall(said))


def _words(markup: str) -> str:
    return " ".join(html.unescape(re.sub("<[^<>]*>", " ", markup)).split())


def _moment(day: str, clock: str) -> str:
    parts = day.split(".")[::-1] if "." in day else day.split("-")
    try:
        year, month, date = map(int, parts)
        hour, minute, second, *_ = map(int, f"{clock}:0".split(":"))
        return found.moment(datetime(year, month, date, hour, minute, second))
    except (ValueError, OverflowError):
        return ""


def _roll(keys: Keys, session: str, when: str, said: str, result: str) -> Found:
    inside = next((tag for tag in reversed(_TAG.findall(result)) if "=" in tag), "")
    unshaped = [] if _DIE.search(result) else _UNSHAPED.findall(said)
    if unshaped and not inside:  # Older versions end such a line in its total alone.
        inside = "".join(_TAG.findall(result)[-1:])
    formula, _, shown = (side.strip() for side in inside.rpartition("="))
    if not re.fullmatch(r"[-+]?\d{1,15}(\.\d{1,15})?", shown):
        raise Unusable("it does not end in [formula = total]")
    total, tags = float(shown), _TAG.findall(said)
    speaker, rest = _speaker(said)
    dice = [found.thrown(int(sides), int(face)) for sides, face in unshaped]
    heads = [word for tag in tags for word in tag.upper().split()[:1]]
    kind = next((_KINDS[head] for head in heads if head in _KINDS), "" if tags else None)
    named = next((_NAMES[head] for head in heads if head in _NAMES), "")
    sort = next((head.lower() for head in heads if head in ("SAVE", "CHECK", "HEAL")), "")
    event = found.roll(
        NAME,
        keys.of(session, said, formula, total),
        dice or _dice(formula, total, re.findall(r"\[DROPPED (\d{1,9})\]", said)),
        total,
        speaker=speaker,
        purpose=f"{named} {rest.strip(' =')} {sort}",
        formula=_formula(dice, total) if dice else formula,
        rolled_at=when,
        kind=kind,
    )
    return Found(event, bool(_SECRET.search(said)))


def _speaker(said: str) -> tuple[str, str]:
    """With the rest of the line, less its tags. A name may itself be in brackets."""
    speaker, colon, rest = _TAG.sub("", said).partition(":")
    if not colon:
        return "", speaker
    return speaker.strip() or said.partition(":")[0].strip("[] "), rest


def _formula(dice: list[Thrown], total: float) -> str:
    counts = Counter(die.sides for die in dice)
    bonus = total - sum(die.face for die in dice)
    thrown = "+".join(f"{count}d{sides}" for sides, count in counts.items())
    return f"{thrown}{bonus:+g}" if bonus else thrown


def _dice(formula: str, total: float, dropped: list[str]) -> list[Thrown]:
    """The log has no faces, but that of a lone die follows from the total."""
    formula = formula.replace(" ", "").lower()
    if dropped:
        # Some versions list the dropped d20 too, though it is not in the total.
        formula = re.sub(r"^(1?[gr]20)\+1?d20\b", r"\1", formula)
    lone = re.fullmatch(r"1?[dgrpby](\d{1,9})((?:[-+]\d{1,9})*)", formula)
    if not lone:
        return []
    face = total - sum(map(int, re.findall(r"[-+]\d+", lone[2])))
    kept = found.thrown(int(lone[1]), int(face) if face.is_integer() else face)
    return [kept, *(found.thrown(kept.sides, int(face), True) for face in dropped)]
