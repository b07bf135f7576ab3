"""An attempt's arithmetic on one line: each die and each term, with its source."""

from collections.abc import Iterable
from itertools import groupby

from ledger.events import Attempt, Face, Result, Term
from ledger.reports.items import ShownTerm
from ledger.rules.system import ADVANTAGES, RuleSystem, has
from ledger.words import listed

FLAT = ("ability", "proficiency", "modifier")


def signed(value: int) -> str:
    return f"{'-' if value < 0 else '+'} {abs(value)}"


def amount(term: Term | ShownTerm) -> str:
    """What a term adds, as it would be typed."""
    if term.kind == "dice":
        return f"{term.value:+}d{term.sides}"
    return f"{term.value:+}" if term.kind in FLAT else ""


def dice_text(faces: Iterable[Face]) -> str:
    """Dropped dice are in square brackets."""
    return ", ".join(
        f"d{sides} " + " ".join(f"[{it.face}]" if it.dropped else str(it.face) for it in group)
        for sides, group in groupby(faces, lambda face: face.sides)
    )


def flats(attempt: Attempt, kinds: Iterable[str] = FLAT) -> list[str]:
    terms = [term for kind in kinds for term in attempt.terms if term.kind == kind]
    return [f"{signed(term.value)} {term.words}" for term in terms]


def edges(attempt: Attempt) -> list[str]:
    said = []
    for name, kinds in (("advantage", ADVANTAGES), ("disadvantage", ("disadvantage",))):
        if sources := [term.words for term in attempt.terms if term.kind in kinds]:
            said.append(f"{name}: {listed(sources)}")
    if len(said) == 2:
        said.append("they cancel")
    if has(attempt, "rattled") and has(attempt, "expertise", "specialty"):
        said.append("rattled: no expertise")
    return [f"({'; '.join(said)})"] if said else []


def unrolled(attempt: Attempt, system: RuleSystem, complete: bool) -> str:
    base, of_edge, of_expertise = system.unrolled(attempt)
    parts = [str(base), *flats(attempt)]
    # A sealed term could change either of these.
    if complete and of_edge:
        parts.append(signed(of_edge))
    parts += edges(attempt)
    if complete and of_expertise:
        parts.append(f"{signed(of_expertise)} expertise")
    return " ".join(parts)


def rolled(attempt: Attempt, result: Result) -> str:
    def of(*roles: str) -> list[Face]:
        return [face for face in result.faces if face.role in roles]

    if result.called_out is None:
        d20s = [face for face in of("replaced") if face.sides == 20] + of("d20", "main")
        parts = [dice_text(d20s), *edges(attempt), *flats(attempt)]
        parts += [f"+ {dice_text([die])} expertise" for die in of("expertise") if not die.dropped]
    else:
        natural = f" (natural {result.natural})" if result.natural else ""
        parts = [f"called out {result.called_out}{natural}", *edges(attempt)]
        parts += flats(attempt, ["modifier"])
    return " ".join(parts + bonuses(attempt, result))


def bonuses(attempt: Attempt, result: Result) -> list[str]:
    left = [f for f in result.faces if f.role in ("bonus", "standing") and not f.dropped]
    parts = []
    for term in attempt.terms:
        if term.kind == "dice" and left:
            own, left = left[: abs(term.value)], left[abs(term.value) :]
            parts.append(f"{'-' if term.value < 0 else '+'} {dice_text(own)} {term.words}")
    return [*parts, f"and {dice_text(left)}"] if left else parts


def awaited(attempt: Attempt) -> str:
    dice = ", ".join(f"d{sides}" for sides in attempt.dice)
    return " ".join([dice, *edges(attempt), *flats(attempt)])
