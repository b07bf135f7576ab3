"""The ways in which the ledger says no. A refusal is data, and each front end words its ways."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, field

log_warning = logging.getLogger("ledger").warning
"""For a warning that has no result to go with."""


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
    button: str = field(default="", compare=False)
    """What the button says, where the field's own name would not tell what comes of it."""
    note: str = field(default="", compare=False)
    """What the entry should then say of where the value came from."""


class Omit(Field):
    """A way out: the same command without this field."""


@dataclass(frozen=True)
class Use:
    """A way out: another command or a question, named as `Campaign` names it.

    It may be `on` an entry, by number, or on a character, by name.
    """

    name: str
    on: int | str | None = None

    def __str__(self) -> str:
        return f"`{self.name}`" if self.on is None else f"`{self.name}({self.on!r})`"


@dataclass(frozen=True)
class BringBack(Use):
    """A way out: to restore the backup that it is `on`, in place of a ledger."""

    into: str = ""

    def __str__(self) -> str:
        return f"`Campaign.{self.name}({self.into!r}, {self.on!r}, replace=True)`"


Spelling = Callable[[Field | Use], str]
"""How one front end words fields and commands."""


def fields(*names: str) -> dict[str, Field]:
    """As facts, each under its own name."""
    return {name: Field(name) for name in names}


def uses(*names: str) -> dict[str, Use]:
    """As facts, each under its own name."""
    return {name: Use(name) for name in names}


class Advice:
    """What to do instead, for a refusal that is raised further down. It is a template too."""

    def __init__(self, text: str = "", /, **facts: object) -> None:
        self.text, self.facts = text, facts


class Refused(Exception):
    """Nothing was written. With `facts`, the reason and the advice are templates for them."""

    def __init__(self, reason: str, advice: str = "", /, **facts: object) -> None:
        self.reason, self.advice, self.facts = reason, advice, facts
        self.discreet: Refused | None = None
        """What the players are told instead, if its cause may be a secret."""
        super().__init__(self.worded())

    def worded(self, spell: Spelling = str, *, advice: bool = True) -> str:
        """The message, with each field and command as `spell` has it."""
        text = f"{self.reason} {self.advice}" if advice and self.advice else self.reason
        return text.format_map(self._spelled(spell)) if self.facts else text

    def _spelled(self, spell: Spelling) -> dict[str, object]:
        def spelled(fact: object) -> object:
            if isinstance(fact, Refused):
                return fact.worded(spell)
            return spell(fact) if isinstance(fact, Field | Use) else fact

        return {name: spelled(fact) for name, fact in self.facts.items()}

    @property
    def ways_out(self) -> list[Field]:
        """The changes to the command that would get past this refusal."""
        return [fact for fact in self.facts.values() if isinstance(fact, Give | Omit)]


class Forbidden(Refused):
    """This actor may not give this command."""


class Doubtful(Refused):
    """It is allowed, but looks so like a slip that a page asks first."""


class Unseen(Refused):
    """A player gets the same answer for what is secret as for what does not exist."""


class StoreFailed(Refused):
    """The database is at fault, not the request."""


HOW_TO_GO_ON = (
    "Before you play on, type “campaign verify” in the terminal. "
    "If the ledger is damaged, that names the newest backup and how to bring it back."
)
"""For a warning or a page, which cannot spell out that command."""


class Lost(StoreFailed):
    """There is no ledger to be read, so a backup is the way on."""

    def advise(self, advice: str, /, **facts: object) -> None:
        """A backup is better than whatever was advised without one."""
        self.advice = ""
        self.also_advise(advice, **facts)

    def also_advise(self, advice: str, /, **facts: object) -> None:
        self.advice, self.facts = f"{self.advice} {advice}".strip(), self.facts | facts
        self.args = (self.worded(),)


class Corrupt(Lost):
    """It was a ledger."""


class Damaged(Corrupt):
    def __init__(self, n: int, cause: str) -> None:
        before = " To read or export the history before it, give {at}." if n > 1 else ""
        super().__init__(
            "Entry {n} is damaged ({cause}).", "For all the damage, use {verify}." + before,
            n=n, cause=cause, verify=Use("verify"), at=Field("at", n - 1),
        )  # fmt: skip
        self.n, self.cause = n, cause

    def advise(self, advice: str, /, **facts: object) -> None:
        """What came before the damage may be newer than any backup."""
        self.also_advise(advice, **facts)


class Newer(StoreFailed):
    def __init__(self, n: int, what: str) -> None:
        super().__init__(
            "Entry {n} was written by a newer version ({what}).", "Upgrade campaign-ledger.",
            n=n, what=what,
        )  # fmt: skip
        self.n, self.what = n, what
