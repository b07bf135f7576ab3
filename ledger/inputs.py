"""Commands: one frozen value for each thing that a table does. Front ends only build them."""

import re
from collections.abc import Iterable, KeysView, Mapping, Sequence
from dataclasses import is_dataclass
from numbers import Integral
from typing import Literal, TypeVar

import msgspec

from ledger.errors import Field, Refused
from ledger.requests import Amendment, Answer, Effect, Id, Options, Sheet
from ledger.words import checked_text, listed, resembling, when

T = TypeVar("T")

_KINDS = {
    "int": "a whole number", "str": "text", "bool": "yes or no", "array": "a list",
    "object": "a value for each name",
}  # fmt: skip


class Command(
    msgspec.Struct, frozen=True, kw_only=True, tag=True, tag_field="do", forbid_unknown_fields=True
):
    pass


class _Remarked(Command, frozen=True, kw_only=True):
    note: str = ""


class Start(_Remarked, frozen=True):
    """`rules` names a shipped book, unless there is the `text` of another."""

    name: str
    rules: str
    settings: Mapping[str, str] = {}
    text: str | None = None


class AdoptRules(_Remarked, frozen=True):
    """`rules` names a shipped book, unless there is the `text` of another."""

    rules: str = ""
    text: str | None = None


class NoteRule(Command, frozen=True):
    text: str


class DefineCondition(_Remarked, frozen=True):
    name: str
    effect: str = ""
    levels: int = 0


class ChangeSettings(_Remarked, frozen=True):
    settings: Mapping[str, str]


class AddSkill(_Remarked, frozen=True):
    name: str
    ability: str
    modifier: int = 0
    category: str | None = None
    innate: bool = False


class AddCharacter(_Remarked, frozen=True):
    name: str
    sheet: Sheet = Sheet()
    npc: bool = False
    secret: bool | None = None
    count: int = 1
    ally: bool = False


class CopyCharacter(_Remarked, frozen=True):
    name: str
    new: str
    count: int = 1
    ally: bool | None = None


class ChangeCharacter(_Remarked, frozen=True):
    name: str
    sheet: Sheet = Sheet()
    remove: Sequence[str] = ()
    secret: bool = False
    ally: bool | None = None


class RenameCharacter(_Remarked, frozen=True):
    old: str
    new: str


class RetireCharacter(_Remarked, frozen=True):
    name: str


class StartSession(_Remarked, frozen=True):
    title: str = ""


class EndSession(_Remarked, frozen=True):
    pass


class AddNote(Command, frozen=True):
    text: str
    public: bool = False
    to: str | None = None


class AddCondition(_Remarked, frozen=True):
    name: str
    condition: str
    level: int | str | None = None
    secret: bool = False
    rounds: int | None = None
    until: str | None = None
    concentration: str | None = None
    shown: bool = False


class EndCondition(_Remarked, frozen=True):
    name: str
    condition: str
    levels: int | None = None


class GrantInspiration(_Remarked, frozen=True):
    name: str


class SpendInspiration(_Remarked, frozen=True):
    name: str


class AddCircumstance(_Remarked, frozen=True):
    label: str
    effect: Effect = Effect()
    secret: bool = False
    shown: bool = False


class EndCircumstance(_Remarked, frozen=True):
    id_or_label: Id


class Call(Command, frozen=True):
    """`parties` are names, each with a skill or an ability. Without one, it is the first's.

    Those of them who are `hidden` roll their initiative in secret.
    """

    kind: str
    parties: Sequence[tuple[str, str | None]]
    options: Options = Options()
    join: bool = False
    hidden: Sequence[str] = ()
    together: bool = False
    again: bool = False


class Attack(Command, frozen=True):
    """With no name it is whoever's turn it is. A band attacks one after another."""

    name: str | None
    target: str
    attack: str | None = None
    options: Options = Options()
    damage: int | str | None = None
    bonus: int | None = None
    ac: int | None = None
    ranged: bool = False
    magical: bool = False
    powers: Sequence[str] = ()
    then_next: bool = False


class UsePower(Command, frozen=True):
    name: str
    power: str
    targets: Sequence[str] = ()
    options: Options = Options()
    roll: Id | None = None
    spend: str | None = None
    damage: int | str | None = None
    then_next: bool = False


class Concentrate(Command, frozen=True):
    """The oldest save that is owed, or the one for the wound `entry`."""

    name: str
    options: Options = Options()
    entry: int | None = None


class Spend(_Remarked, frozen=True):
    names: Sequence[str]
    thing: str
    count: int | None = None
    secret: bool = False


class Gain(_Remarked, frozen=True):
    names: Sequence[str]
    thing: str
    count: int | None = None
    secret: bool = False
    new: bool = False


class HandOver(_Remarked, frozen=True):
    name: str
    to: str
    thing: str
    count: int | None = None
    secret: bool = False


class Damage(Command, frozen=True):
    """With no names it settles what is owed by the attack `hit`, or else by the last hit."""

    names: Sequence[str] = ()
    amount: int | str | None = None
    options: Options = Options()
    character: str | None = None
    half_for: Id | None = None
    hit: Id | None = None
    magical: bool = False


class Heal(Command, frozen=True):
    names: Sequence[str]
    amount: int | str
    options: Options = Options()
    character: str | None = None
    temporary: bool = False


class DeathSave(Command, frozen=True):
    name: str
    options: Options = Options()


class SetHealth(_Remarked, frozen=True):
    name: str
    to: int | str


class NextTurn(_Remarked, frozen=True):
    pass


class MoveCombatant(_Remarked, frozen=True):
    name: str
    after: str


class HideCombatant(_Remarked, frozen=True):
    """Take someone out of the order that the players see, or put them into it."""

    name: str
    hidden: bool = True


class EndFight(_Remarked, frozen=True):
    pass


class Rest(_Remarked, frozen=True):
    length: Literal["short", "long"]
    names: Sequence[str] = ()
    haven: bool = False


class FreeRoll(Command, frozen=True):
    expression: str
    character: str | None = None
    options: Options = Options()
    repeat: int = 1


class AnswerCall(Command, frozen=True):
    id: Id
    answer: Answer = Answer()


class Witness(Command, frozen=True):
    """Answer for the NPCs in a roll: with a player's word, or without one by drawing the dice."""

    id: Id
    word: str | None = None


class Amend(Command, frozen=True):
    id: Id
    amendment: Amendment


class Void(_Remarked, frozen=True):
    id: Id
    why: str
    whole_command: bool = False


class Undo(_Remarked, frozen=True):
    why: str | None = None


class Overrule(_Remarked, frozen=True):
    id: Id
    outcome: str
    why: str
    character: str | None = None


class Reveal(_Remarked, frozen=True):
    id: Id


class OpenDispute(_Remarked, frozen=True):
    id: Id
    raised_by: str
    why: str


class SettleDispute(_Remarked, frozen=True):
    id: Id
    why: str
    void: bool = False
    overrule: str | None = None
    character: str | None = None
    corrected: bool = False


class ImportSheets(_Remarked, frozen=True):
    path: str
    columns: Mapping[str, str] = {}
    dry_run: bool = False
    only: str | None = None
    count: int = 1


class ImportRolls(_Remarked, frozen=True):
    path: str
    columns: Mapping[str, str] = {}
    dry_run: bool = False
    speakers: Mapping[str, str] = {}
    day_first: bool | None = None
    into_sessions: bool = False


def validated(value: T) -> T:
    """The same value with every field of its declared type: 7.0 becomes 7, and 7.5 is refused."""
    return converted(value, type(value))


def converted(given: object, kind: type[T]) -> T:
    """From a value or from plain data. A field that is not known is refused, at any depth."""
    given = _plain(given)
    try:
        value = msgspec.convert(given, kind, strict=False)
    except msgspec.ValidationError as error:
        # Such as "Expected `int`, got `str` - at `$.options.dc`".
        why, _, path = str(error).partition(" - at ")
        name = (re.findall(r"\.(\w+)", path) or ["value"])[-1]
        raise _wrong(name, why) from None
    _check_known(given, value)
    return value


def _wrong(name: str, why: str) -> Refused:
    if missing := re.fullmatch("Object missing required field `(.*)`", why):
        return Refused("{field} is missing.", "Give it.", field=Field(missing[1]))
    if unknown := re.fullmatch("Object contains unknown field `(.*)`", why, re.S):
        return _unknown(unknown[1], ())
    expected = re.match(r"Expected `([^`]*)`", why)
    types = expected[1].split(" | ") if expected else []
    kinds = [_KINDS[each] for each in types if each in _KINDS]
    return Refused(
        "{field} has the wrong kind of value.", when(kinds, "Give {kinds}."),
        field=Field(name), kinds=listed(kinds, "or"),
    )  # fmt: skip


def _check_known(given: object, value: object) -> None:
    """msgspec passes over what a dataclass does not have."""
    if not isinstance(given, Mapping):
        return
    if isinstance(value, msgspec.Struct):
        for name, part in msgspec.structs.asdict(value).items():
            _check_known(given.get(name), part)
    elif (known := field_names(value)) and (unknown := given.keys() - known):
        raise _unknown(str(min(unknown, key=str)), known)


def field_names(part: object) -> KeysView[str]:
    """Of a part of a command that has fields of its own, such as its options."""
    return (part.__dataclass_fields__ if is_dataclass(part) else {}).keys()


def _unknown(name: str, known: Iterable[str]) -> Refused:
    near = resembling(name[:100], known)
    return Refused(
        "There is no field '{name}'.", when(near, "Did you mean {near}?"),
        name=name[:100], near=Field(near[0]) if near else None,
    )  # fmt: skip


def _plain(value: object) -> object:
    """msgspec takes an instance of the right class on trust, so it is given the fields."""
    if isinstance(value, str):
        return checked_text(value)
    if isinstance(value, int) and abs(value) > 10**100:
        raise Refused("A number has more than 100 digits.")
    if value is None or isinstance(value, int | float | bytes):
        return value
    if isinstance(value, msgspec.Struct):
        value = msgspec.structs.asdict(value)
    elif is_dataclass(value):
        value = vars(value)
    if isinstance(value, Mapping):
        return {
            # Most options are not given, and every command comes this way.
            checked_text(key) if isinstance(key, str) else key: (
                part if part is None or part is False else _plain(part)
            )
            for key, part in value.items()
        }
    if isinstance(value, Iterable):
        return list(map(_plain, value))
    return int(value) if isinstance(value, Integral) else value
