"""The ways in which the ledger says no. A refusal is data, and each front end words its fields."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Field:
    """A field of a command, perhaps with a sample value. A terminal shows it as a flag."""

    name: str
    value: object = None

    def __str__(self) -> str:
        return f"`{self.name}`" if self.value is None else f"`{self.name}={self.value!r}`"


@dataclass(frozen=True)
class Give(Field):
    """A way out: the same command with this value. A page shows it as a button."""

    value: object = True


class Omit(Field):
    """A way out: the same command without this field."""


def fields(*names: str) -> dict[str, Field]:
    """As facts, each under its own name."""
    return {name: Field(name) for name in names}


class Refused(Exception):
    """Nothing was written. With `facts`, the reason and the advice are templates for them."""

    def __init__(self, reason: str, advice: str = "", /, **facts: object) -> None:
        self.reason, self.advice, self.facts = reason, advice, facts
        super().__init__(self.worded())

    def worded(self, spell: Callable[[Field], str] = str, *, advice: bool = True) -> str:
        """The message, with each field as `spell` has it."""
        text = f"{self.reason} {self.advice}" if advice and self.advice else self.reason
        facts = {k: spell(it) if isinstance(it, Field) else it for k, it in self.facts.items()}
        return text.format_map(facts) if facts else text

    @property
    def ways_out(self) -> list[Field]:
        """The changes to the command that would get past this refusal."""
        return [it for it in self.facts.values() if isinstance(it, Give | Omit)]


class Forbidden(Refused):
    """This actor may not give this command."""


class Unseen(Refused):
    """A player gets the same answer for what is secret as for what does not exist."""


class StoreFailed(Refused):
    """The database is at fault, not the request."""


class Damaged(StoreFailed):
    def __init__(self, n: int, cause: str) -> None:
        before = "; {at} reads or exports the history before it." if n > 1 else "."
        super().__init__(
            "Entry {n} is damaged ({cause}).", "`verify` lists all the damage" + before,
            n=n, cause=cause, at=Field("at", n - 1),
        )  # fmt: skip
        self.n, self.cause = n, cause


class Newer(StoreFailed):
    def __init__(self, n: int, what: str) -> None:
        super().__init__(
            f"Entry {n} was written by a newer version ({what}).", "Upgrade campaign-ledger."
        )
        self.n, self.what = n, what
