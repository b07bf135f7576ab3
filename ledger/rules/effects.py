"""What someone's conditions, powers and circumstances do. One set of rules serves all three."""

from collections.abc import Iterable, Iterator, Set
from typing import NamedTuple, cast

from ledger.events import AMOUNTS, CircumstanceAdded, Does, Phrase, Term, TermKind
from ledger.words import key


class Held(NamedTuple):
    """One effect on one character, with the entry that it comes from."""

    n: int
    label: str
    phrases: tuple[Phrase, ...]
    condition: bool = False
    late: bool = False
    """Whether it is a reaction to the very roll that is being judged."""


class Bearing(NamedTuple):
    held: Held
    phrase: Phrase


def of_circumstance(n: int, circumstance: CircumstanceAdded) -> Held:
    phrases = circumstance.effects
    if circumstance.terms:
        on = tuple(map(_as_a_roll, circumstance.on)) or ("checks",)
        phrases += tuple(
            Phrase(cast(Does, term.kind), on, term.value, term.sides, label=term.label)
            for term in circumstance.terms
        )
    return Held(n, circumstance.label, phrases, late=circumstance.passing and circumstance.roll > 0)


def _as_a_roll(on: str) -> str:
    """Before format 3, a table's own skill could have such a name."""
    return f"{on} checks" if on in ("ac", "damage", "concentration") else on


def on(held: Iterable[Held], names: Set[str]) -> list[Bearing]:
    """The phrases that are on any of these names."""
    return [
        Bearing(effect, phrase)
        for effect in held
        for phrase in effect.phrases
        if not names.isdisjoint(phrase.on)
    ]


def doing(held: Iterable[Held], does: Does) -> list[Bearing]:
    return [
        Bearing(effect, phrase)
        for effect in held
        for phrase in effect.phrases
        if phrase.does == does
    ]


def strongest(bearing: list[Bearing]) -> list[Bearing]:
    """Two effects with one label do not add up. Of equals, the older counts."""
    if len(bearing) < 2:
        return bearing
    strengths: dict[tuple[str, str], dict[int, float]] = {}
    for each in bearing:
        rivals = strengths.setdefault(_rivalry(each), {})
        rivals[each.held.n] = rivals.get(each.held.n, 0) + _strength(each.phrase)
    best = {name: max(sorted(rivals), key=rivals.__getitem__) for name, rivals in strengths.items()}
    return [each for each in bearing if best[_rivalry(each)] == each.held.n]


def _rivalry(bearing: Bearing) -> tuple[str, str]:
    does = bearing.phrase.does
    return key(bearing.held.label), "amount" if does in AMOUNTS else does


def _strength(phrase: Phrase) -> float:
    """Dice count as their average, and a critical on a lower face is the stronger."""
    if phrase.does == "threat":
        return -phrase.value
    each = (phrase.sides + 1) / 2 if phrase.sides else 1
    return abs(phrase.value) * each


def terms(bearing: Iterable[Bearing], kind: TermKind | None = None) -> Iterator[Term]:
    """Each of the `kind`, if they do not simply bear on the roll."""
    for held, phrase in bearing:
        yield Term(
            kind or cast(TermKind, phrase.does), phrase.label or held.label, phrase.value,
            phrase.sides, (held.n,), type=phrase.type, late=held.late,
        )  # fmt: skip


def of_the_target(bearing: Iterable[Bearing], kind: TermKind | None = None) -> Iterator[Term]:
    """For the attacker's roll, which must say whose they are."""
    for held, phrase in bearing:
        code = "target" if held.condition else "targets"
        yield Term(
            kind or cast(TermKind, phrase.does), "", phrase.value, phrase.sides, (held.n,),
            code, (held.label,), late=held.late,
        )  # fmt: skip
