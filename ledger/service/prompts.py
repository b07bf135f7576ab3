"""Rolls that someone is to make, each with its dice and the command that makes it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

from ledger import inputs
from ledger.errors import Refused
from ledger.events import Called
from ledger.kinds import kind_of
from ledger.projections.characters import Character
from ledger.reading import consequences, owed, state
from ledger.reading.history import History
from ledger.reports import log
from ledger.reports.items import RollItem
from ledger.reports.rolls import test_of
from ledger.reports.throws import Throwing, throwing
from ledger.requests import Answer
from ledger.rules.fighting import critical_damage
from ledger.service.actors import Actor
from ledger.service.rehearsals import rehearse
from ledger.words import listed, when

_OF_A_CRITICAL = {
    "total": "what is rolled will be doubled",
    "dice": "twice the dice",
    "max": "the dice at their highest will be added to what is rolled",
}


class Joint(NamedTuple):
    """What a phone keeps with its word. The `seal` tells this call from one in another history."""

    roll: int
    nonces: list[int]
    seal: str


@dataclass(frozen=True)
class Prompt:
    command: inputs.Command
    """It makes the roll with drawn dice."""
    character: str
    test: str
    entry: int = 0
    """What owes it, if anything does."""
    occasion: str = ""
    throwing: Throwing | None = None
    refusal: Refused | None = None
    """Why this viewer cannot roll it as it stands."""
    joint: Joint | None = None
    blind: bool = False
    may_decline: bool = False
    own: bool = False
    """Whether it is a call that its player made themselves."""

    @property
    def part(self) -> str:
        """Where in the command real dice go."""
        return "answer" if isinstance(self.command, inputs.AnswerCall) else "options"


def owed_prompts(history: History, actor: Actor) -> list[Prompt]:
    """One for each debt, oldest first."""
    debts = owed.owed(history)
    cast = state.sheets(history, {debt.character for debt in debts})
    ways = {
        "answer": _answer, "damage": _damage, "death-save": _death_save,
        "concentration": _concentration,
    }  # fmt: skip
    return [
        ways[debt.kind](history, actor, debt, cast[debt.character])
        for debt in debts
        if debt.character in cast
    ]


def prompt_for(history: History, actor: Actor, command: inputs.Command, name: str) -> Prompt:
    tried = rehearse(history, actor, command)
    if tried.call is None:
        return Prompt(command, name, "", refusal=tried.refusal)
    call, attempt = tried.call, tried.call.attempts[0]
    test = test_of(call, attempt, _namer(history, call))
    return Prompt(command, name, test, throwing=throwing(call, attempt) if attempt.dice else None)


def _namer(history: History, call: Called) -> Callable[[int], str]:
    victims = state.sheets(history, call.victims)
    return lambda who: victims[who].name if who in victims else "someone"


def _answer(history: History, _: Actor, debt: owed.Debt, who: Character) -> Prompt:
    roll = state.roll(history, debt.entry)
    call, told = roll.call(), log.one(history, roll.n)
    attempt, kind = call.attempt(who.id), kind_of(call)
    others = [
        (person.character or person.name) + when(person.total is not None, f" ({person.total})")
        for person in (told.results if isinstance(told, RollItem) else ())
        if person.character != who.name
    ]
    parts = [
        "Defence" if attempt.may_defend else when(others and kind.against != "order", kind.title),
        when(others and kind.against == "rivals", f"against {listed(others)}"),
        when(call.task or call.label, f"“{call.task or call.label}”"),
        when(debt.dc is not None, f"{kind.target} {debt.dc}"),
        _doubling(history, call.cause),
    ]
    nonce = attempt.nonce_entry or 0
    seals = [row.hash.hex() for row in history.rows.numbered([nonce])]
    test = kind.title if kind.against == "order" else test_of(call, attempt, _namer(history, call))
    return Prompt(
        inputs.AnswerCall(roll.n, Answer(character=who.name)),
        who.name,
        test=f"{kind.moves} for {call.label}" if kind.moves and call.power else test,
        entry=roll.n,
        occasion=" · ".join(filter(None, parts)),
        throwing=throwing(call, attempt),
        joint=Joint(roll.n, [nonce], seals[0]) if seals else None,
        blind=roll.called.blind,
        may_decline=attempt.may_defend,
        own=bool(roll.called.own),
    )


def _damage(history: History, actor: Actor, debt: owed.Debt, who: Character) -> Prompt:
    attack = state.roll(history, debt.entry).call()
    hit = test_of(attack, attack.attempts[0], _namer(history, attack))
    prompt = prompt_for(history, actor, inputs.Damage(hit=debt.entry), who.name)
    doubling = _doubling(history, debt.entry)
    return replace(prompt, test=f"damage for {hit}", entry=debt.entry, occasion=doubling)


def _doubling(history: History, hit: int) -> str:
    fights = state.rulebook(history).system.fights
    for attack in state.standing_rolls(history, [hit] if hit else []):
        if consequences.is_critical(history, attack, fights):
            return f"Critical: {_OF_A_CRITICAL[critical_damage(attack.call().settings)]}"
    return ""


def _death_save(history: History, actor: Actor, debt: owed.Debt, who: Character) -> Prompt:
    prompt = prompt_for(history, actor, inputs.DeathSave(who.name), who.name)
    occasion = when(debt.dc is not None, f"DC {debt.dc}")
    return replace(prompt, test="death save", entry=debt.entry, occasion=occasion)


def _concentration(history: History, actor: Actor, debt: owed.Debt, who: Character) -> Prompt:
    prompt = prompt_for(history, actor, inputs.Concentrate(who.name, entry=debt.entry), who.name)
    held = listed(each.label for each in who.concentrating.values())
    return replace(
        prompt, test=f"save to keep up {held}", entry=debt.entry, occasion=f"DC {debt.dc}"
    )
