"""The HTTP API: what a player can do, for the page and for a chat bot alike."""

from typing import Annotated, Any, Literal

import msgspec
from fastapi import APIRouter, Header, HTTPException, Query, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, ConfigDict, Field

from ledger.errors import Refused
from ledger.inputs import (
    AnswerCall,
    Attack,
    Call,
    Command,
    Concentrate,
    Damage,
    DeathSave,
    FreeRoll,
    HandOver,
    OpenDispute,
    Spend,
    UsePower,
    Witness,
)
from ledger.requests import Answer, LogFilter, Options
from ledger.service.results import Item, RollItem, Standing, Update
from ledger.service.seat import Me
from ledger.web import LINK, streams
from ledger.web.player.joining import EntryId, Seated, TheFeed
from ledger.web.writes import in_turn

router = APIRouter(
    prefix=f"{LINK}/api",
    responses={
        404: {"description": "No such link, or no such entry in the players' view"},
        409: {"description": "Refused, for the reason in `detail`"},
        422: {"description": "Malformed, as `detail` says"},
        429: {"description": "Too many requests"},
    },
)

_SHAPES = (Me, Item, RollItem, Update, Standing)
SCHEMAS = msgspec.json.schema_components(_SHAPES, ref_template="#/components/schemas/{name}")[1]


def _gives(*shapes: type, many: bool = False, media: str = "application/json") -> dict[Any, Any]:
    schema: dict[str, Any] = {
        "anyOf": [{"$ref": f"#/components/schemas/{shape.__name__}"} for shape in shapes]
    }
    schema = {"type": "array", "items": schema} if many else schema
    return {200: {"content": {media: {"schema": schema}}}}


def _json(value: object) -> Response:
    return Response(msgspec.json.encode(value), media_type="application/json")


class _Body(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class AnswerBody(_Body):
    """One of `word`, `dice`, `total` and `decline`."""

    word: str | None = Field(None, max_length=200, description="For a joint roll.")
    dice: list[int] | None = Field(None, max_length=50, description="Physical faces, in order.")
    total: int | None = Field(None, description="A total that covers the dice and the sheet.")
    decline: bool = Field(False, description="Give up a defence.")


class DisputeBody(_Body):
    why: str = Field(max_length=1_000)


class RollBody(_Body):
    kind: Literal["check", "save", "attack", "damage", "death-save", "concentration", "roll"]
    using: str | None = Field(
        None, max_length=500, description="A skill, ability, tool, attack, saved roll or dice."
    )
    of: str | None = Field(None, max_length=100, description="A rulebook's own kind of check.")
    ability: str | None = Field(None, max_length=50, description="For a check with a tool.")
    target: str | None = Field(None, max_length=500, description="Whom an attack is at.")
    hit: int | None = Field(None, ge=1, le=2**53, description="The attack that owes the damage.")
    powers: list[str] = Field([], max_length=10, description="Those that an attack is made with.")

    def command(self, name: str) -> Command:
        self._check()
        options = Options(ability=self.ability)
        if self.of is not None:
            return Call(self.of, [(name, self.using)], options)
        if self.kind == "attack":
            return Attack(name, self.target or "", self.using, options, powers=self.powers)
        if self.kind == "concentration":
            return Concentrate(name, options)
        if self.kind == "damage":
            return Damage(amount=self.using, options=options, hit=self.hit)
        if self.kind == "death-save":
            return DeathSave(name, options)
        if self.using is None:
            raise Refused("Say what it is using.")
        if self.kind == "roll":
            return FreeRoll(self.using, name, options)
        return Call(self.kind, [(name, self.using)], options)

    def _check(self) -> None:
        is_attack, is_damage = self.kind == "attack", self.kind == "damage"
        if (self.powers and not is_attack) or (self.using and self.kind == "concentration"):
            raise Refused("Only an attack is made with powers, and concentration uses nothing.")
        if is_attack != (self.target is not None) or is_damage != (self.hit is not None):
            raise Refused("An attack, and nothing else, has a target.", "Damage has a hit.")
        if self.of is not None and self.kind != "check":
            raise Refused("Only a check can be of a rulebook's own kind.")


class PowerBody(_Body):
    power: str = Field(max_length=200)
    targets: list[str] = Field([], max_length=100, description="Default: your own character.")
    roll: int | None = Field(None, ge=1, le=2**53, description="The roll that it answers.")
    spend: str | None = Field(None, max_length=200, description="A higher slot to pay with.")
    damage: str | None = Field(None, max_length=200, description="With `spend`, its dice.")
    dice: list[int] | None = Field(None, max_length=50, description="A reaction's faces.")


class CounterBody(_Body):
    thing: str = Field(max_length=200)
    count: int | None = Field(None, description="Default: 1.")
    to: str | None = Field(
        None, max_length=500, description="Whom it is given to. Else it is spent."
    )


class WitnessBody(_Body):
    word: str = Field(max_length=200)


@router.get("/me", responses=_gives(Me))
def me(seat: Seated) -> Response:
    """Your sheet, circumstances, failed tasks, waiting rolls and reactions, and a receipt."""
    return _json(seat.me())


@router.get("/log", responses=_gives(RollItem, Item, many=True))
def read_log(
    seat: Seated,
    last: Annotated[int, Query(ge=1, le=500)] = 50,
    before: Annotated[int | None, Query(ge=1, description="Only items with a lower id.")] = None,
    search: Annotated[str, Query(max_length=200, description="As in the page's search.")] = "",
) -> Response:
    """The newest items, oldest first."""
    return _json(list(seat.page_of_log(LogFilter(last=last, search=search), before)))


@router.get("/standings", responses=_gives(Standing, many=True))
def standings(seat: Seated) -> Response:
    """Wins, losses and ties in contests."""
    return _json(seat.standings())


@router.get("/entries/{id}", responses=_gives(RollItem, Item))
def explain(seat: Seated, id: EntryId) -> Response:
    """An entry with its explanation."""
    return _json(seat.explain(id))


@router.post("/entries/{id}/answer", responses=_gives(RollItem))
async def answer(seat: Seated, id: EntryId, body: AnswerBody) -> Response:
    """Answer a roll that waits for your character. Only the first answer counts."""
    return _json(await in_turn(seat.give, AnswerCall(id, Answer(**body.model_dump()))))


@router.post("/rolls", responses=_gives(RollItem))
async def start_roll(seat: Seated, body: RollBody) -> Response:
    """Start a roll of your own. It then waits for your answer, like one that the GM called."""
    return _json(await in_turn(seat.give, body.command(seat.who.name)))


@router.post("/powers", responses=_gives(Item))
async def use_power(seat: Seated, body: PowerBody) -> Response:
    """Use a power of your own. Any rolls that it makes then wait for their answers."""
    how = Options(dice=body.dice)
    command = UsePower(
        seat.who.name,
        body.power,
        body.targets,
        how,
        roll=body.roll,
        spend=body.spend,
        damage=body.damage,
    )
    return _json(await in_turn(seat.give, command))


@router.post("/counters", responses=_gives(Item))
async def spend_or_give(seat: Seated, body: CounterBody) -> Response:
    """Spend something of your own, or give it to someone."""
    name, thing, count = seat.who.name, body.thing, body.count
    command = (
        Spend([name], thing, count) if body.to is None else HandOver(name, body.to, thing, count)
    )
    return _json(await in_turn(seat.give, command))


@router.post("/entries/{id}/witness", responses=_gives(RollItem))
async def witness(seat: Seated, id: EntryId, body: WitnessBody) -> Response:
    """Give the word for the NPCs in a roll that waits for a witness."""
    return _json(await in_turn(seat.give, Witness(id, body.word)))


@router.post("/entries/{id}/dispute", responses=_gives(Item))
async def dispute(seat: Seated, id: EntryId, body: DisputeBody) -> Response:
    """Object to an entry. The GM settles it."""
    return _json(await in_turn(seat.give, OpenDispute(id, seat.who.name, body.why)))


@router.get("/archive", response_class=Response)
def archive(seat: Seated) -> Response:
    """The players' archive, in JSON Lines."""
    download = {
        "content-disposition": 'attachment; filename="players.jsonl"',
        "x-receipt": seat.receipt(),
    }
    return StreamingResponse(seat.archive(), 200, download, "application/jsonl")


@router.get("/events", response_class=Response, responses=_gives(Update, media="text/event-stream"))
async def events(
    seat: Seated,
    feed: TheFeed,
    after: Annotated[int | None, Query(ge=0, description="Default: from now on.")] = None,
    last_event_id: Annotated[int | None, Header(ge=0)] = None,
) -> Response:
    """Server-sent events, each an `Update`. Resume with `after` or `Last-Event-ID`."""
    start = next(n for n in (last_event_id, after, seat.head) if n is not None)
    if start > seat.head:
        raise HTTPException(409, "The ledger is shorter than what you have seen. Verify it.")
    return await streams.opened(feed, seat.token_hash, feed.to_a_program(seat.token_hash, start))
