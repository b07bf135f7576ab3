"""A refusal's fields and commands, as they are typed."""

import re
import shlex
import sys

from ledger.errors import BringBack, Field, Use

_FLAGS = {
    "character": "--as", "characters": "--for", "columns": "--column", "helpers": "--helper",
    "hit": "--from", "mods": "--mod", "receipts": "--receipt", "roll_offs": "--roll-off",
    "powers": "--with", "shown": "--open", "targets": "--for", "label": "label",
    "printed_initiative": "--initiative", "scores": "--score",
}  # fmt: skip
_COMMANDS = {
    "add_character": "character add",
    "add_circumstance": "circumstance add",
    "add_skill": "skill add",
    "change_character": "character set",
    "change_settings": "settings",
    "character": "character show",
    "characters": "character list",
    "circumstances": "circumstance list",
    "create": "init",
    "disputes": "dispute list",
    "end_condition": "condition end",
    "end_fight": "turn end",
    "fight": "turn show",
    "grant_inspiration": "inspiration grant",
    "move_turn": "turn move",
    "hide": "turn unhide",
    "import_characters": "character import",
    "import_rolls": "import",
    "rename_character": "character rename",
    "rulebook": "rules show",
    "sessions": "session list",
    "set_health": "health",
    "skills": "skill list",
    "start_session": "session start",
}
"""Those whose names differ from the library's."""


def typed(way: Field | Use) -> str:
    if isinstance(way, Field):
        return flag(way)
    if isinstance(way, BringBack):
        return f"`campaign --db {_path(way.into)} restore {_path(str(way.on))} --replace`"
    return f"`{command_of(way)}`" if way.on is None else f"`{command_of(way)} {_quoted(way.on)}`"


def command_of(way: Use) -> str:
    return _COMMANDS.get(way.name, way.name)


def flag(field: Field) -> str:
    if field.name == "day_first":
        return "--day-first" if field.value else "--month-first"
    name = _FLAGS.get(field.name, f"--{field.name.replace('_', '-')}")
    return name if field.value is None or field.value is True else f"{name} {_quoted(field.value)}"


def _path(path: str) -> str:
    return f'"{path}"' if sys.platform == "win32" else shlex.quote(path)


def _quoted(value: object) -> str:
    return f'"{value}"' if re.search("[ +']", str(value)) else str(value)
