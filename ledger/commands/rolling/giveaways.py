"""What an open roll would tell the players that has so far been kept from them."""

from collections.abc import Iterator

from ledger.errors import Doubtful, Give
from ledger.events import Called
from ledger.kinds import kind_of
from ledger.reading import fights, state
from ledger.reading.history import History


def doubts(history: History, call: Called) -> Iterator[Doubtful]:
    if call.task and _is_tried(history, call) and not _is_tried(history.public(), call):
        yield Doubtful(
            "'{task}' has only been tried in secret. The players would see its name, and this try.",
            "Add {secret}.", task=call.task, secret=Give("secret"),
        )  # fmt: skip
    if kind_of(call).uses == "life":
        for who in state.sheets(history, call.involves()).values():
            if not who.secret and fights.health(history.public(), who).look != "dying":
                yield Doubtful(
                    "The players have not seen the wound that left {name} dying, "
                    "and they would see this roll.",
                    "Add {secret}.", name=who.name, secret=Give("secret"),
                )  # fmt: skip


def _is_tried(history: History, call: Called) -> bool:
    """By those who try it now, or by anyone in the party."""
    party = {who.id for who in state.roster(history).values() if not who.npc}
    return any(state.task(history, who, call.task) for who in party.union(call.involves()))
