"""Doubts about a GM's roll that take a look through the history, and so only a page asks."""

import re
from collections.abc import Iterator
from itertools import islice

from ledger import topics
from ledger.dice import damage
from ledger.errors import Doubtful, Give
from ledger.events import Called, Result
from ledger.kinds import FREE, kind_of
from ledger.projections.rolls import Roll
from ledger.reading import fights, state
from ledger.reading.history import History

_LATELY = 16
_IN_SECRET = Give("secret", button="Do it in secret")


def about(history: History, roll: Roll) -> Iterator[Doubtful]:
    if not roll.secret:
        yield from _giveaways(history, roll.call())
    if kind_of(roll.called).moves and roll.verdict and not roll.called.cause:
        yield from _rolled_already(history, roll.called, roll.verdict.results[0])


def _rolled_already(history: History, call: Called, result: Result) -> Iterator[Doubtful]:
    """A player may roll a fireball's dice before the GM has said whom it catches."""
    if not any(face.origin == "drawn" for face in result.faces):
        return
    lately = islice(history.backwards(topics.ROLLS), _LATELY)
    calls = {entry.n: entry.event for entry in lately if isinstance(entry.event, Called)}
    dice = _dice(call)
    alike = (n for n, earlier in calls.items() if _dice(earlier) == dice)
    n = next((n for n in alike if not _dealt_to_others(history, n, call)), None)
    if n is None or kind_of(calls[n]) is not FREE:
        return
    verdict = state.roll(history, n).verdict
    if verdict and (total := verdict.results[0].total) is not None:
        same = Give("total", total, f"Use that {total}", f"as rolled at #{n}")
        yield Doubtful(
            "Those dice came to {rolled} at #{n}, and this would roll them again.",
            "Give {total}.", rolled=total, n=n, total=same,
        )  # fmt: skip


def _dealt_to_others(history: History, n: int, call: Called) -> bool:
    """Then the same blast may yet catch someone who was forgotten."""
    earlier = state.roll(history, n)
    if not (earlier.verdict and kind_of(earlier.called).moves):
        return False
    called_out = earlier.verdict.results[0].called_out is not None
    return called_out and set(earlier.called.victims).isdisjoint(call.victims)


def _dice(call: Called) -> str:
    """Without the types of damage."""
    labelled = damage.as_notation(call.expression) if kind_of(call).moves else call.expression
    return re.sub(r"\[.*?\]|\s", "", labelled)


def _giveaways(history: History, call: Called) -> Iterator[Doubtful]:
    """What an open roll would tell the players that has so far been kept from them."""
    if call.task and _is_tried(history, call) and not _is_tried(history.public(), call):
        yield Doubtful(
            "'{task}' has only been tried in secret. The players would see its name, and this try.",
            "Add {secret}.", task=call.task, secret=_IN_SECRET,
        )  # fmt: skip
    if kind_of(call).moves and not call.cause:
        for who in state.sheets(history, fights.hidden(history) & set(call.victims)).values():
            yield Doubtful(
                "{name} is hidden, and the players would see that name on this roll.",
                "Add {secret}.", name=who.name, secret=_IN_SECRET,
            )  # fmt: skip
    if kind_of(call).uses == "life":
        for who in state.sheets(history, call.involves()).values():
            if not who.secret and fights.health(history.public(), who).look != "dying":
                yield Doubtful(
                    "The players have not seen the wound that left {name} dying, "
                    "and they would see this roll.",
                    "Add {secret}.", name=who.name, secret=_IN_SECRET,
                )  # fmt: skip


def _is_tried(history: History, call: Called) -> bool:
    """By those who try it now, or by anyone in the party."""
    party = {who.id for who in state.roster(history).values() if not who.npc}
    return any(state.task(history, who, call.task) for who in party.union(call.involves()))
