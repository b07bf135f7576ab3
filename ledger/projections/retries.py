"""Where each character stands with each named task."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from ledger.events import Attempt, Called
from ledger.kinds import kind_of
from ledger.projections.circumstances import Circumstances, reopens
from ledger.projections.rolls import Roll
from ledger.words import key

State = Literal["untried", "achieved", "locked", "setback", "unlocked", "repeatable"]


class Task(Struct, gc=False):
    name: str
    attempt: Attempt
    last: int
    state: State = "untried"
    waiting: int | None = None

    @property
    def failed(self) -> bool:
        return self.state not in ("untried", "achieved")

    def reopening(self, in_force: Circumstances) -> int | None:
        """The first meaningful change since the failure, if it still holds."""
        for n, change in in_force.items():
            if n > self.last and reopens(change, self.name, self.attempt):
                return n
        return None

    def locked(self, in_force: Circumstances) -> bool:
        return self.state == "locked" and self.reopening(in_force) is None


def tasks(rolls: Iterable[Roll]) -> dict[tuple[int, str], Task]:
    """By character and the key of the task's name."""
    found: dict[tuple[int, str], Task] = {}
    for roll in rolls:
        call = roll.public_call() if len(roll.versions) > 1 else roll.called
        if not call.task or not kind_of(call).locks:
            continue
        for attempt in filter(call.attempts_task, call.attempts):
            which = attempt.character, key(call.task)
            task = found.get(which) or found.setdefault(which, Task(call.task, attempt, roll.n))
            outcome = roll.outcome(attempt.character)
            if outcome is None and roll.status == "waiting":
                task.waiting = roll.n
            elif outcome == "success":
                task.state, task.last = "achieved", roll.n
            elif outcome == "failure" and roll.status != "tied":
                task.state, task.attempt, task.last = _after_failing(call), attempt, roll.n
    return found


def _after_failing(call: Called) -> State:
    if call.repeatable:
        return "repeatable"
    if call.setback:
        return "setback"
    return "unlocked" if call.settings.get("retry-lock") == "off" else "locked"
