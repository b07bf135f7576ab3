"""What the channel is told of each command, as things stood when it was given."""

from collections.abc import Iterator

from ledger.events import Amended, Entry, Revealed, RollImported, RollPart, SessionEnded
from ledger.export import discord
from ledger.export.story import for_reading
from ledger.reading import state
from ledger.reading.history import History
from ledger.reports import log
from ledger.reports.page import forwards
from ledger.words import counted

MANY_IMPORTED = 20


def after(history: History, n: int) -> tuple[int, list[str]]:
    """The last entry told, and one message. Only a single long command makes several."""
    blocks: list[list[str]] = []
    history = history.public()
    while n < history.upto:
        last, told = _command(history, n + 1)
        if blocks and len(list(discord.packed(blocks + told))) > 1:
            break
        n, blocks = last, blocks + told
    return n, list(discord.packed(blocks))


def _command(history: History, first: int) -> tuple[int, list[list[str]]]:
    last, imported, public = first, 0, []
    for entry in history.command(first):
        last = entry.n
        if entry.sealed:
            continue
        if isinstance(entry.event, RollImported):
            imported += 1
        else:
            public.append(entry)
    then = history.at(last)
    if imported > MANY_IMPORTED:
        summary = f"Imported {counted(imported, 'public roll')}, which the ledger's log lists."
        return last, [[summary], discord.receipt(state.receipt(then))]
    items = [log.one(then, n) for n in sorted(set(_retold(then, public, first)))]
    items += [log.item(part, head) for part in forwards(then, first, last) for head in part.heads]
    blocks = [list(discord.told(for_reading(item))) for item in items]
    if any(isinstance(entry.event, SessionEnded) for entry in public):
        blocks.append(discord.receipt(state.receipt(then)))
    return last, blocks


def _retold(history: History, public: list[Entry], first: int) -> Iterator[int]:
    """Earlier entries that a command answers or opens, and that none of its own lines tells."""
    amended = {entry.event.call for entry in public if isinstance(entry.event, Amended)}
    for event in (entry.event for entry in public):
        if isinstance(event, RollPart) and event.call < first and event.call not in amended:
            yield event.call
        elif isinstance(event, Revealed):
            for n, opened in history.about(event.opens).entries.items():
                is_part = isinstance(opened.event, RollPart)
                if n in event.opens and n != event.target and not is_part:
                    yield n
