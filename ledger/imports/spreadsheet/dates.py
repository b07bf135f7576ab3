"""When a spreadsheet's rolls were made."""

import re
import warnings
from collections.abc import Iterable
from datetime import datetime, timedelta

from dateutil import parser

from ledger.errors import Give
from ledger.imports import found
from ledger.imports.source import Source
from ledger.imports.spreadsheet.grid import Row, number

# A day and a month in either order, and then the year: 01/02/2024.
_NUMERIC = re.compile(r"(?<![\d:./-])(\d{1,2})([/.-])(\d{1,2})\2\d{2,4}\b")
_WHOLE = re.compile(r"\d\d?([/.-])\d\d?\1\d{4}\b|\d{4}-\d\d-\d\d")
_CLOCK = re.compile(r"\d+:\d\d(:\d\d)?")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
# A text that gives the same date from both of these has a whole date in it.
_DEFAULTS = (datetime(2000, 1, 1), datetime(2004, 3, 3))


def written(row: Row) -> str:
    """The date and time as the row has them."""
    if not row["time"] or not row["date"] or re.search(r"\d{4}", row["time"]):
        return row["time"] or row["date"]
    return f"{row['date'].removesuffix(' 00:00:00')} {row['time']}"


def day_first(source: Source, rows: Iterable[Row]) -> bool:
    """Whether 01/02/2024 is in February. Any date with a day past 12 settles it for the file."""
    if source.day_first is not None:
        return source.day_first
    orders, doubtful = set(), None
    for row in rows:
        if date := _NUMERIC.search(written(row)):
            one, other = int(date[1]), int(date[3])
            if max(one, other) > 12 or date[2] == ".":
                orders.add(other <= 12)  # With dots, the day is first unless it cannot be.
            if max(one, other) <= 12 and one != other:
                doubtful = doubtful or f"{date[0]} ({row.place})"
    if doubtful and len(orders) != 1:
        raise source.refusal(
            f"has {doubtful}, a date that can be read two ways.",
            "Add {day} or {month}.",
            day=Give("day_first"),
            month=Give("day_first", False),
        )
    return True in orders


def moment(text: str, day_first: bool) -> str:
    """Nothing, unless there is a whole date: a time alone is an offset into an episode."""
    if not text or _CLOCK.fullmatch(text):
        return ""
    try:
        # A spreadsheet keeps a date as a count of days. These are from 1954 to 2119.
        if (count := number(text)) and 20_000 < count < 80_000:
            return found.moment(_SPREADSHEET_EPOCH + timedelta(seconds=round(count * 86_400)))
        if count and count > 10**8:
            return found.from_epoch(count)
        swap = day_first and bool(_NUMERIC.search(text))
        # A zone that dateutil only warns of would silently be taken for this machine's.
        with warnings.catch_warnings(action="error"):
            # Parsing is most of an import's time, so a date that is plainly whole is spared one.
            defaults = _DEFAULTS[:1] if _WHOLE.match(text) else _DEFAULTS
            one, *others = {parser.parse(text, dayfirst=swap, default=day) for day in defaults}
        return found.moment(one) if not others and one.year >= 1970 else ""
    except (ValueError, OverflowError, parser.UnknownTimezoneWarning):
        return ""
