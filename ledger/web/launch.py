"""How the server is to be run."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Protocol


class Said(NamedTuple):
    """What a typed line printed. Each of its ways out is a flag, with the line that has it."""

    ok: bool
    text: str
    ways: dict[str, str]


class CommandLine(Protocol):
    """The library knows no command line, so the console is lent one."""

    def run(self, line: str) -> Said: ...
    def complete(self, line: str) -> list[str]: ...


@dataclass(frozen=True)
class Launch:
    host: str
    port: int
    ready: Callable[[str, int], None]
    remote_gm: bool = False
    command_line: CommandLine | None = None
    discord: Callable[[str], None] | None = None
    """Told of trouble with posting to Discord. Without it, nothing is posted."""
