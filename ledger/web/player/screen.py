"""All that a player's page shows, worked out from the record and from where they are in it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Literal

from fastapi import Query

from ledger import inputs
from ledger.service.prompts import Prompt
from ledger.service.results import Kind
from ledger.service.seat import Seat
from ledger.web.logs import Number

Text = Annotated[str, Query(max_length=500)]


@dataclass(frozen=True)
class Place:
    tab: Literal["log", "sheet", "recap", "dice", "proof"] = "log"
    of: Annotated[Number | None, Query()] = None
    """The recap's session."""
    entry: Annotated[Number | None, Query()] = None
    start: Text = ""
    """The kind of roll that they are setting up. Nothing is recorded until they make it."""
    using: Text = ""
    target: Text = ""
    adding: Annotated[tuple[str, ...], Query(max_length=10)] = ()
    """The powers that an attack is made with."""


@dataclass(frozen=True)
class Screen:
    seat: Seat
    place: Place
    connected: list[int]

    @cached_property
    def may_start(self) -> bool:
        return self.seat.settings()["player-rolls"] == "on" and not self.seat.who.retired

    @cached_property
    def _owed(self) -> list[Prompt]:
        return self.seat.prompts()

    @cached_property
    def own(self) -> list[Prompt]:
        """What this player owes, and can pay from here."""
        theirs = (prompt for prompt in self._owed if prompt.character == self.seat.who.name)
        able = (prompt for prompt in theirs if prompt.joint or self.may_start)
        return [] if self.seat.who.retired else list(able)

    @property
    def others(self) -> list[Prompt]:
        return [prompt for prompt in self._owed if prompt not in self.own]

    @property
    def _is_free(self) -> bool:
        """Once a roll of their own is called, that is the one to finish."""
        return self.may_start and not any(prompt.own for prompt in self.own)

    @cached_property
    def starting(self) -> Kind | None:
        """The kind of roll that they are setting up."""
        if not self._is_free:
            return None
        kinds = self.seat.book().system.all_kinds.values()
        return next((kind for kind in kinds if kind.place == self.place.start), None)

    @property
    def doing(self) -> str:
        """What they are setting up that is no roll: a power, or something with a counter."""
        start = self.place.start
        return start if start in ("power", "counter") and self._is_free else ""

    @cached_property
    def targets(self) -> list[str]:
        return self.seat.targets()

    def set_up(self) -> Prompt | None:
        """None while something is still to be chosen."""
        kind, name, place = self.starting, self.seat.who.name, self.place
        command: inputs.Command
        if kind is None:
            return None
        if kind.uses == "life":
            command = inputs.DeathSave(name)
        elif kind.needs_using and not place.using.strip():
            return None
        elif kind.uses == "attack":
            if place.target not in self.targets:
                return None
            command = inputs.Attack(name, place.target, place.using, powers=place.adding)
        elif kind.dice == "expression":
            command = inputs.FreeRoll(place.using, name)
        else:
            command = inputs.Call(kind.name, [(name, place.using or None)])
        return self.seat.prompt_for(command)

    def to_witness(self) -> list[dict[str, object]]:
        """Each with this player's place in the queue, which the call's hash shuffles."""
        who, listening = self.seat.who.id, self.connected
        place = listening.index(who) if who in listening else 0
        return [
            call._asdict() | {"rank": (place + int(call.seal[:2], 16)) % max(1, len(listening))}
            for call in self.seat.unwitnessed()
        ]
