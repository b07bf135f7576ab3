"""One character's dice in one judgement, wherever they come from."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

from msgspec.structs import replace

from ledger.dice import faces
from ledger.errors import Refused
from ledger.events import Declined, DiceFell, Die, Face, Origin, Redo, Result, Role
from ledger.words import counted

_THROWN: tuple[Role, ...] = ("d20", "main", "expertise", "bonus", "free")

_RETAKEN: tuple[Role, ...] = ("d20", "main", "expertise", "free", "critical")


@dataclass(frozen=True, kw_only=True)
class Throw:
    """What is known of dice that are not recorded yet. The rest are drawn."""

    dice: Sequence[int] | None = None
    called_out: int | None = None
    natural: int | None = None
    final: bool = False
    critical_die: int | None = None
    roll_offs: Sequence[int] = ()
    word: str = ""
    nonce: bytes = b""
    nonce_entry: int | None = None
    follows: bool = False
    witness: int = 0
    declined: bool = False


def sole_d20(fell: Iterable[Face]) -> int | None:
    """The natural of a roll outside the rules, if just one d20 counts in it."""
    kept = [face.face for face in fell if face.sides == 20 and not face.dropped]
    return kept[0] if len(kept) == 1 else None


class Hand:
    """Gives the rules each die they ask for.

    It takes from the version being amended first, then from what is recorded, then from the
    throw. Without `draw`, as in an audit, a die that is in none of them is an error.
    """

    def __init__(
        self,
        recorded: Sequence[DiceFell | Declined] = (),
        before: Result | None = None,
        reroll: Redo | None = None,
        throw: Throw | None = None,
        draw: Callable[[int], int] | None = None,
    ) -> None:
        fallen = [event for event in recorded if isinstance(event, DiceFell)]
        thrown = next((event for event in fallen if not event.extra), None)
        self.throw, self._draw, self._reroll = throw, draw, reroll
        self._carried = list(before.faces) if before else []
        self._recorded = [(die, event.origin) for event in fallen for die in event.dice]
        self._fresh: list[Face] = []
        self.faces: list[Face] = []
        self.entered = list(throw.dice or ()) if throw else []
        self.roll_offs = list(throw.roll_offs) if throw else []
        self._joint = (
            faces.joint(throw.nonce, throw.word, throw.follows) if throw and throw.word else None
        )
        self.called_out: int | None = None
        self.final = False
        if reroll:
            self._set_aside(any(it and it.called_out is not None for it in (throw, thrown)))
        self.declined = len(fallen) < len(recorded)
        held = {face.role for face in self._carried}
        self._natural_told = "d20" in held
        if before and not reroll:
            self.called_out, self.final = before.called_out, before.final
            self.declined |= before.declined
        if thrown and thrown.called_out is not None:
            self.called_out, self._natural_told = thrown.called_out, bool(thrown.dice)
            self.final = thrown.final
        if throw and throw.called_out is not None:
            self.called_out, self._natural_told = throw.called_out, throw.natural is not None
            self.final = throw.final
        self.declined |= bool(throw and throw.declined)
        had_dice = not held.isdisjoint(("d20", "main", "free"))
        self.ready = bool(throw or thrown or had_dice or self.declined) or (
            self.called_out is not None
        )

    def _set_aside(self, called_out: bool) -> None:
        """The faces that an amendment does away with. `d20` sees to a plain reroll of d20s."""
        plain = not called_out and any(face.role == "d20" for face in self._carried)
        for place, face in enumerate(self._carried):
            if self._reroll == "mistyped" and face.role in _THROWN and face.origin == "entered":
                self._carried[place] = replace(face, role="mistyped")
            elif (self._reroll == "mistyped" or not plain) and face.role in _RETAKEN:
                self._carried[place] = replace(face, role="replaced")

    def roll(self, role: Role, sides: int) -> int:
        self.faces.append(self._carry(role, sides) or self._next(role, sides))
        return self.faces[-1].face

    def d20(self, count: int, keep: Callable[[list[int]], int], lucky: bool = False) -> int | None:
        """The natural roll, if it is known. The `lucky` throw one fresh 1 again."""
        if self.called_out is not None:
            return self.roll("d20", 20) if self._natural_told else None
        if count == 1 and not (lucky or self._carried):
            return self.roll("d20", 20)
        old = [face for face in self._carried if face.role == "d20"] if self._reroll else []
        if self._reroll in ("lower", "higher"):
            old = sorted(old, key=lambda face: face.face, reverse=self._reroll == "higher")[:1]
        for face in old:
            self._carried.remove(face)
        new = [it for _ in range(count) if (it := self._carry("d20", 20))]
        held = len(new)
        new += [self._next("d20", 20) for _ in range(count - held)]
        if lucky and (ones := [face for face in new[held:] if face.face == 1]):
            new.remove(ones[0])
            new.append(self._next("d20", 20))
            self._carried.append(replace(ones[0], role="replaced"))
        natural = keep([face.face for face in new])
        best = keep([face.face for face in old]) if old and self._reroll == "best" else 0
        if best > natural:
            old, new, natural = new, old, best
        elif old:
            # The effect of a critical goes with the roll that it came from.
            old += [face for face in self._carried if face.role == "critical"]
            self._carried = [face for face in self._carried if face.role != "critical"]
        kept = [face.face for face in new].index(natural)
        self.faces += [replace(face, dropped=i != kept) for i, face in enumerate(new)]
        self._carried += [replace(face, role="replaced") for face in old]
        return natural

    def drop(self, places: Sequence[int]) -> None:
        for place in places:
            self.faces[place] = replace(self.faces[place], dropped=True)

    def shown(self) -> tuple[Face, ...]:
        if not self._carried:
            return tuple(self.faces)
        return (*self.faces, *[replace(face, dropped=True) for face in self._carried])

    @property
    def unused(self) -> bool:
        """Whether dice are recorded that the rules never asked for."""
        return bool(self._recorded)

    def events(self, call: int, character: int) -> list[DiceFell | Declined]:
        """What must be recorded for this hand to be played again."""
        throw = self.throw or Throw()
        events: list[DiceFell | Declined] = [Declined(call, character)] if throw.declined else []
        if throw.called_out is not None and throw.natural is None:
            events.append(
                DiceFell(call, character, "entered", (), throw.called_out, final=throw.final)
            )
        sets = groupby(self._fresh, lambda face: (face.origin, face.role == "standing"))
        thrown = bool(events)
        for (origin, _), group in sets:
            fell = list(group)
            dice = tuple(Die(face.sides, face.face) for face in fell)
            event = DiceFell(call, character, origin, dice, extra=True)
            if not thrown and fell[0].role in _THROWN:
                thrown = True
                event = replace(event, extra=False, called_out=throw.called_out, final=throw.final)
                event = replace(
                    event,
                    word=throw.word,
                    nonce_entry=throw.nonce_entry,
                    follows=throw.follows,
                    witness=throw.witness,
                )
            events.append(event)
        return events

    def _carry(self, role: Role, sides: int) -> Face | None:
        for face in self._carried:
            if (face.role, face.sides) == (role, sides):
                self._carried.remove(face)
                return replace(face, dropped=False)
        return None

    def _next(self, role: Role, sides: int) -> Face:
        if self._recorded:
            die, origin = self._recorded.pop(0)
            if die.sides != sides:
                raise Refused(f"A d{die.sides} is recorded where a d{sides} was due.")
            face = Face(sides, die.face, role, origin)
        else:
            number, origin = self._new(role, sides)
            face = Face(sides, number, role, origin)
            self._fresh.append(face)
        if not 1 <= face.face <= sides:
            raise Refused(f"A d{sides} cannot show {face.face}. Give a face from 1 to {sides}.")
        return face

    def _new(self, role: Role, sides: int) -> tuple[int, Origin]:
        throw = self.throw or Throw()
        if self._joint and role in (*_THROWN, "critical"):
            return self._joint(sides), "joint"
        if throw.dice is not None and role in _THROWN:
            if not self.entered:
                given = counted(len(throw.dice), "face")
                raise Refused(f"Too few dice: after the {given} given, a d{sides} is due. Add it.")
            return self.entered.pop(0), "entered"
        if role == "d20" and throw.natural is not None:
            return throw.natural, "entered"
        if role == "critical" and throw.critical_die is not None:
            return throw.critical_die, "entered"
        if role == "roll-off" and self.roll_offs:
            return self.roll_offs.pop(0), "entered"
        if not self._draw:
            raise Refused(f"A d{sides} was due and is not recorded.")
        return self._draw(sides), "drawn"
