"""An attempt's arithmetic on one line: each die and each term, with its source."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from ledger.dice import damage
from ledger.events import FLAT, Attempt, Called, Face, Origin, Result, Term
from ledger.kinds import Kind, kind_of
from ledger.reports.items import ShownTerm
from ledger.rules.expressions import extra_dice, rolled_extras
from ledger.rules.judgement import formulas_of, shows_its_dice
from ledger.rules.system import (
    ADVANTAGES,
    RuleSystem,
    added,
    bonus_dice,
    extras,
    flat,
    floor,
    has,
    late,
)
from ledger.words import listed, when


def signed(value: int) -> str:
    return f"{'-' if value < 0 else '+'} {abs(value)}"


def amount(term: ShownTerm) -> str:
    return Term(term.kind, term.label, term.value, term.sides, type=term.type).amount


def dice_text(faces: Iterable[Face]) -> str:
    """Dropped dice are in square brackets."""
    return ", ".join(
        f"d{sides} "
        + " ".join(f"[{face.face}]" if face.dropped else str(face.face) for face in group)
        for sides, group in groupby(faces, lambda face: face.sides)
    )


def flats(attempt: Attempt, kinds: Iterable[str] = FLAT) -> list[str]:
    terms = [term for kind in kinds for term in attempt.terms if term.kind == kind]
    return [f"{signed(term.value)} {term.words}" for term in terms]


def edges(attempt: Attempt) -> list[str]:
    if given := [term.words for term in attempt.terms if term.kind == "foretold"]:
        return [f"(from {given[-1]})"]
    said = [f"rerolled: {term.words}" for term in attempt.terms if term.kind == "second-try"]
    for name, kinds in (("advantage", ADVANTAGES), ("disadvantage", ("disadvantage",))):
        if sources := [term.words for term in attempt.terms if term.kind in kinds]:
            said.append(f"{name}: {listed(sources)}")
    if has(attempt, *ADVANTAGES) and has(attempt, "disadvantage"):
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
        parts = [dice_text(d20s), *_raised(attempt, result), *edges(attempt), *flats(attempt)]
        parts += [
            f"+ {dice_text([die])} expertise{other_origin([die], result)}"
            for die in of("expertise")
            if not die.dropped
        ]
    else:
        natural = f" (natural {result.natural})" if result.natural else ""
        parts = [f"called out {result.called_out}{natural}", *edges(attempt)]
        if result.final:
            attempt = late(attempt)
            parts.append("as final")
        parts += flats(attempt, ["modifier"])
    return " ".join(parts + bonuses(attempt, result))


def _raised(attempt: Attempt, result: Result) -> list[str]:
    least = floor(attempt)
    if (result.natural or 20) < least:
        for term in attempt.terms:
            if term.kind == "minimum" and term.value == least:
                return [f"(counts as {least}: {term.words})"]
    return []


def _extras(call: Called, attempt: Attempt, result: Result) -> list[str]:
    rolled = rolled_extras(attempt, result.called_out)
    covered = dict.fromkeys(term.words for term in extras(attempt) if term not in rolled)
    parts = [f"(with {listed(covered)})"] if covered else []
    left = [face for face in result.faces if face.role == "extra" and not face.dropped]
    for term in rolled:
        count = len(extra_dice(call, term))
        own, left = left[:count], left[count:]
        amount = f"{'-' if term.value < 0 else '+'} {dice_text(own)}" if own else signed(term.value)
        parts.append(" ".join(filter(None, [amount, term.type, term.words])))
        parts[-1] += other_origin(own, result)
    return parts


def _plain_numbers(expression: str) -> list[str]:
    """The 4 of 1d12+4, where the amount is no more than a sum."""
    whole = "+".join(part.dice for part in damage.parts(expression))
    terms = re.findall(r"[-+]?[^-+]+", whole)
    if not all(re.fullmatch(r"\+?\d*d\d+|[-+]?\d+", term) for term in terms):
        return []
    return [signed(int(term)) for term in terms if "d" not in term]


def free(call: Called, attempt: Attempt, result: Result) -> str:
    own = [face for face in result.faces if face.role in ("free", "replaced")]
    first = dice_text(own) if result.called_out is None else f"called out {result.called_out}"
    if own and result.called_out is None and kind_of(call).moves:
        first = " ".join([first, *_plain_numbers(call.expression)])
    parts = [first, *_extras(call, attempt, result), *edges(attempt), *flats(attempt)]
    parts += bonuses(attempt, result)
    return " ".join(filter(None, parts))


def origin(result: Result) -> Origin | None:
    """That of the roll itself. Its other dice may have another."""
    if result.called_out is not None:
        return "entered"
    counting = [face for face in result.faces if face.role not in ("replaced", "mistyped")]
    main = [face for face in counting if face.role in ("d20", "main") and not face.dropped]
    return (main or counting)[0].origin if counting else None


def public_total(attempt: Attempt, result: Result, system: RuleSystem, kind: Kind) -> int | None:
    """The faces and the public terms. `attempt` is without its ruling."""
    if kind.dice == "none":
        return flat(attempt) + sum(system.unrolled(attempt))
    counting = [face for face in result.faces if not face.dropped]
    if result.called_out is not None:
        attempt = late(attempt) if result.final else attempt
        total = result.called_out + added(attempt, "modifier")
    elif main := [face.face for face in counting if face.role in ("d20", "main")]:
        total = max(sum(main), floor(attempt)) + flat(attempt)
        total += sum(face.face for face in counting if face.role == "expertise")
    else:
        return None
    # Secret bonus dice come last.
    fallen = [face.face for face in _bonus_dice(result)]
    return total + sum(
        face if sides > 0 else -face
        for face, sides in zip(fallen, bonus_dice(attempt), strict=False)
    )


def other_origin(faces: list[Face], result: Result) -> str:
    return f" ({faces[0].origin})" if faces and faces[0].origin != origin(result) else ""


def _bonus_dice(result: Result) -> list[Face]:
    counting = (face for face in result.faces if not face.dropped)
    return [face for face in counting if face.role in ("bonus", "standing")]


def bonus_faces(attempt: Attempt, result: Result) -> Iterator[tuple[Term, list[Face]]]:
    """Each term that adds dice, with how they fell."""
    left = _bonus_dice(result)
    for term in attempt.terms:
        if term.kind == "dice" and left:
            yield term, left[: abs(term.value)]
            left = left[abs(term.value) :]


def bonuses(attempt: Attempt, result: Result) -> list[str]:
    parts, left = [], _bonus_dice(result)
    for term, own in bonus_faces(attempt, result):
        sign, left = "-" if term.value < 0 else "+", left[len(own) :]
        parts.append(f"{sign} {dice_text(own)} {term.words}{other_origin(own, result)}")
    return [*parts, f"and {dice_text(left)}"] if left else parts


def sets_of_dice(call: Called, attempt: Attempt) -> str:
    """As the book has them, unless a secret has changed them."""
    formulas = formulas_of(call)
    sets, others = [], attempt.dice
    if formulas and others and shows_its_dice(call, attempt):
        named = formulas.notations(call, attempt)
        sets = [dice + when(len(named) > 1, f" {name}") for name, dice in named.items()]
        others = others[len(formulas.dice(call, attempt)) :]
    sets += [f"{len(list(same))}d{sides}" for sides, same in groupby(others)]
    return ", ".join(sets) or "no dice"


def awaited(call: Called, attempt: Attempt) -> str:
    if formulas := formulas_of(call):
        # What is added to them, if anything, is for its formulas to say.
        told = ("score", "skill", "level", "modifier")
        terms = [f"{term.amount} {term.words}" for term in attempt.terms if term.kind in told]
        if not call.ruling:
            terms += [f"{value:+} {name}" for name, value in formulas.added(call, attempt).items()]
        first = sets_of_dice(call, attempt) + when(attempt.open_ended, " and any that follow")
        return " ".join([first, *edges(attempt)]) + when(terms, f" ({'; '.join(terms)})")
    dice = ", ".join(f"d{sides}" for sides in attempt.dice)
    return " ".join([dice, *edges(attempt), *flats(attempt)])
