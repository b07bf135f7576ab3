"""What a GM types, as notation. Whatever would be ignored or guessed is refused."""

import re

from ledger.dice.grammar import AtLeast, Explode, Keep, Node, Parser, Pool, pools, short
from ledger.words import signs

_SIGNS = str.maketrans("×✕✖∗·⋅÷➗∕⁄", "******////")
# The words "plus" and "minus", before a number, dice or a bracket.
_SUM = re.compile(r"(?<![a-z])(?:(?P<plus>plus)|minus)(?= ?(?:d?[0-9]|d%|\())", re.I)
# After dice: "drop the lowest", "keep 3 highest" or "keep highest 3".
_KEEP = re.compile(
    r"(?<=[0-9%!]),? ?(?:(?P<keep>keep|take)|drop) (?:the )?(?:(?P<before>[0-9]+) )?"
    r"(?:(?P<high>highest|higher|high|best)|lowest|lower|low|worst)\b"
    r"(?(before)|(?: (?P<after>[0-9]+)\b)?)",
    re.I,
)
# After an expression: "with advantage", or just "dis".
_EDGE = re.compile(
    r",? ?(?:with |at |w/ ?)?(?:(?P<advantage>adv(?:antage)?)|dis(?:adv(?:antage)?)?)", re.I
)
# Words that were meant to count, and how to say each. The first that matches is the advice.
_MEANT = {
    r"(dis)?adv(antage)?|dis": "For advantage write 2d20kh, for disadvantage 2d20kl",
    r"keep|drop|highest|lowest|best|worst|take (high|low)(er)?|k[hl]|d[hl]": (
        "To keep or drop dice write 2d20kh, 2d20kl or 4d6dl1"
    ),
    r"re-?roll(s|ed|ing)?|gwf": "To reroll ones write 2d6ro=1 (once) or 2d6rr=1 (until none shows)",
    r"explod(e|es|ing)": "To explode dice write d6!",
    r"half|halved?|divided|resist(ed|ance|ant)|round(ed)? (up|down)": (
        "To halve write (2d6 + 3) / 2, which rounds down"
    ),
    r"crit(s|ical)?|doubled?|tripled?|twice|thrice|times|x|vulnerab(le|ility)": (
        "Write the dice that are rolled, as in 4d6 + 3, or multiply, as in (2d6 + 3) * 2"
    ),
    r"min(imum)?|max(imum|imi[sz]ed)?|at (least|most)": (
        "To limit a total write max(1, d4 - 2) or min(10, 2d6), and for each die 2d6min3"
    ),
    r"average|avg": "For an average give the number itself",
    r"(vs\.?|versus|against|dc|ac|tn?|target|f|c[sf])(?= ?[0-9<>=])|c[sf]|successes": (
        "Successes are not counted: for a target, make a check with a DC"
    ),
    r"plus|minus|(with|and) (bless|bane|guidance|inspiration|expertise|prof(iciency)?)": (
        "Write each bonus as a number or dice, before any label: d20 + 5 + d4 stealth"
    ),
}


def typed(text: str) -> str:
    """The expression to store."""
    pieces = re.split(r"(\[[^\[\]]*\])", " ".join(short(text).split()))
    pieces[::2] = map(_notation, pieces[::2])  # A label in brackets stays as it was typed.
    parser = _Strict("".join(pieces))
    d20 = plain_d20(parser.sum(0))
    text = parser.text
    if d20 and (edge := _EDGE.fullmatch(text, parser.at)):
        start, end = d20.span
        both = "2d20kh" if edge["advantage"] else "2d20kl"
        text = text[:start] + both + text[end : parser.at]
    _Strict(text).whole()
    return text


def plain_d20(node: Node) -> Pool | None:
    """The die that advantage would apply to."""
    found = [pool for pool in pools(node) if (pool.count, pool.sides, pool.rules) == (1, 20, ())]
    return found[0] if len(found) == 1 else None


def _notation(text: str) -> str:
    def keeping(said: re.Match[str]) -> str:
        rule = ("k" if said["keep"] else "d") + ("h" if said["high"] else "l")
        return rule + (said["before"] or said["after"] or "")

    text = _SUM.sub(lambda said: "+" if said["plus"] else "-", signs(text).translate(_SIGNS))
    return _KEEP.sub(keeping, text)


def _advice_for(label: str) -> str:
    for words, advice in _MEANT.items():
        # As whole words. A hyphen makes another word of it, as in half-orc.
        if re.search(rf"(?<![^\W\d])(?<!\w-)({words})(?!-?[^\W\d])", label, re.I):
            return advice
    return ""


class _Strict(Parser):
    """It also refuses forms that old entries may hold, but that a GM is unlikely to mean."""

    def operand(self, depth: int) -> Node:
        start = self.at
        node = super().operand(depth)
        if isinstance(node, Pool) and self.text[start:].lstrip()[0] != "(":
            self._check(node, self.text[slice(*node.span)])
        return node

    def _check(self, pool: Pool, text: str) -> None:
        dice, explosions = f"{pool.count}d{pool.sides}", pool.rules.count(Explode())
        keeps = [rule for rule in pool.rules if isinstance(rule, Keep)]
        if " !" in text:
            self.refuse(f"to explode write {dice}! with no space; for a label leave out the '!'.")
        if explosions > 1:
            self.refuse(f"rollers disagree on '!!'. To explode write {dice}! with one '!'.")
        if len(keeps) > 1:
            self.refuse("rollers disagree on keeping or dropping twice. Use one, as in 3d6kh2.")
        if keeps and not explosions and keeps[0].left_of(pool.count) in (0, pool.count):
            self.refuse("it would keep all the dice or none. Count them all: 2d20kh or 4d6kh3.")
        for rule in pool.rules:
            if isinstance(rule, AtLeast) and pool.count > 1 and " mi" in text.lower():
                floor = rule.floor
                self.refuse(f"for each die write {dice}min{floor}; in all, max({floor}, {dice}).")

    def label(self, rest: str) -> None:
        label = rest.strip()
        advice = _advice_for(label)
        sums = any(map(str.isnumeric, label)) or re.search(r"[+*]| [-/]|[-/] ", label)
        if not advice and sums and label[0].isalpha():
            advice = "Write all the dice and numbers before any label: d20 + 5 - 2 stealth"
        if advice:
            self.refuse(f"'{label}' would not count. {advice}. A label can go in [brackets].")
        super().label(rest)
