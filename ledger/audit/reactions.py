"""Telling a reaction from a correction by the GM that is dressed up as one."""

from collections import Counter
from collections.abc import Container

from msgspec.structs import replace

from ledger.events import Amended, Attempt, Called, Power, PowerUsed, Reaction, Redo, Term
from ledger.projections.rolls import Roll
from ledger.rules.system import derived
from ledger.words import key

_DOES: dict[Reaction, tuple[list[Redo], list[str]]] = {
    "": ([], []),
    "reroll": (["new"], []),
    "reroll and keep best": (["best"], []),
    "replace the d20": (["new"], ["foretold"]),
    "succeed": ([], ["success"]),
}
"""The dice that each takes again, and the kinds of term that it brings besides its effects."""


def could_be(roll: Roll, used: PowerUsed, power: Power | None, unopened: Container[int]) -> bool:
    """Of the roll's latest version. With no `power` at hand, it may be any that there can be."""
    *_, earlier, version = roll.versions
    amendment, before, after = version.event, roll.call(-2), roll.call()
    assert isinstance(amendment, Amended)
    answered = used.roll and used.roll in (roll.n, roll.called.cause)
    if not answered and not lasts_until(roll.n, used, power):
        return False
    if _frame(before) != _frame(after) or (not earlier.open and version.open):
        return False
    if version.open and before.target != after.target:
        return False
    gone, new = _terms(before) - _terms(after), _terms(after) - _terms(before)
    # A stronger effect takes the place of one with its label.
    if not all(derived(term) and key(_label(term)) == key(used.name) for _, term in gone):
        return False
    if not all(_is_lent(term, amendment, unopened) for _, term in new if derived(term)):
        return False
    did = (
        [*amendment.rerolls.values()],
        [term.kind for _, term in new.elements() if not derived(term)],
    )
    if not answered:
        return did == _DOES[""] and all(term.kind == "guard" for _, term in new + gone)
    if used.roll != roll.n:  # It only adds to the damage of the attack that it answers.
        return did == _DOES[""]
    return did == _DOES[power.reaction] if power else did in _DOES.values()


def lasts_until(later: int, used: PowerUsed, power: Power | None) -> bool:
    """Whether it may defend against a roll that was made between its own roll and its use."""
    return 0 < used.roll < later < used.cmd and (power is None or bool(power.defences))


def _frame(call: Called) -> tuple[str, str, list[Attempt]]:
    """All that no reaction changes, but for the target."""
    bare = [replace(attempt, terms=(), dice=(), nonce_entry=None) for attempt in call.attempts]
    return call.task, call.setback, bare


def _terms(call: Called) -> Counter[tuple[int, Term]]:
    return Counter((each.character, term) for each in call.attempts for term in each.terms)


def _label(term: Term) -> str:
    return term.label or "".join(term.facts)


def _is_lent(term: Term, amendment: Amended, unopened: Container[int]) -> bool:
    """From an effect that came with the use. A sealed one's term would be in the ruling."""
    in_public = any(term in attempt.terms for attempt in amendment.attempts)
    return all(n > amendment.power and not (in_public and n in unopened) for n in term.sources)
