"""What a search asks for, and whether an entry holds it as it is told."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from ledger.errors import Refused
from ledger.events import PowerUsed
from ledger.reading import state
from ledger.reading.history import History
from ledger.reports.items import Item, RollItem
from ledger.reports.page import Page
from ledger.words import folded, key, limited

_TERM = re.compile(
    r"""(?P<quote>"?)\bnat(?:ural)?[ -]?(?P<natural>[0-9]{1,2})s?\b(?P=quote)
    | "(?P<phrase>[^"]*)"?
    | (?P<word>[^\s"]+)""",
    re.VERBOSE,
)
WORD = re.compile(r"[^\W_]+")


@dataclass(frozen=True)
class Term:
    text: str
    pattern: re.Pattern[str]

    @classmethod
    def anywhere(cls, text: str) -> "Term":
        """A hyphen inside it may stand for a space."""
        return cls(text, re.compile(re.sub(r"(?<=\w)\\-(?=\w)", "[- ]", re.escape(text))))

    @classmethod
    def whole(cls, text: str) -> "Term":
        """Those words in that order, whatever stands between them on their line."""
        words = WORD.findall(text)
        if not words:
            return cls.anywhere(text)
        start, end = _edge(r"(?<![^\W_])", words[0][0]), _edge(r"(?![^\W_])", words[-1][-1])
        return cls(text, re.compile(start + r"(?:[^\w\n]|_)+".join(words) + end))


def _edge(pattern: str, letter: str) -> str:
    """Chinese and Japanese put no spaces between words."""
    return "" if unicodedata.east_asian_width(letter) == "W" else pattern


@dataclass(frozen=True)
class Wording:
    """All that an entry can be found by. It is folded."""

    text: str
    facts: set[str]
    """What is so of it but need not be written in it: its number, and its natural rolls."""

    @classmethod
    def of(cls, page: Page, item: Item) -> "Wording":
        text = folded("\n".join(filter(None, _texts(page, item))))
        people = item.results if isinstance(item, RollItem) else ()
        naturals = {f"natural {person.natural}" for person in people if person.natural}
        # So that "ohara" finds O'Hara.
        joined = [word.replace("'", "") for word in text.split() if "'" in word]
        return cls("\n".join([text, *joined]), {f"#{item.id}", *naturals})

    def holds(self, term: Term) -> bool:
        return term.text in self.facts or bool(term.pattern.search(self.text))


def _texts(page: Page, item: Item) -> Iterator[str | None]:
    yield from (item.text, item.note, item.void_reason)
    if isinstance(item, RollItem):
        yield item.task and key(folded(item.task))
        for person in item.results:
            yield from (person.word, *(term.label for term in person.terms))
        if isinstance(used := page.event(page.entries[item.id].event.part_of()), PowerUsed):
            yield used.name


def terms(history: History, typed: str) -> list[Term]:
    found = _TERM.finditer(folded(limited(typed, "search")))
    return list({term.text: term for each in found if (term := _term(history, each))}.values())


def _term(history: History, found: re.Match[str]) -> Term | None:
    if found["natural"]:
        return Term.whole(f"natural {int(found['natural'])}")
    if found["word"] is None:
        return Term.whole(found["phrase"].strip()) if found["phrase"].strip() else None
    # A question is typed with its commas and its question mark.
    word = found["word"].strip(".,;:!?()'") or found["word"]
    if re.fullmatch("#[0-9]{1,15}", word):
        text = f"#{_told_with(history, int(word[1:]))}"
        return Term(text, re.compile(rf"{text}(?![^\W_])"))
    return Term.whole(word) if word.isdecimal() else Term.anywhere(word)


def _told_with(history: History, n: int) -> int:
    """Any part of a roll leads to its call. What is sealed and what does not exist look alike."""
    with suppress(Refused):
        return state.lead(history, n)[0].n
    return n
