"""The rows of a CSV file or a workbook, under whichever row is the header."""

import csv
import io
import re
import sys
import unicodedata
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice, tee

from ledger.errors import Field, Refused
from ledger.imports import streams
from ledger.imports.source import MAX_BYTES, Source
from ledger.words import key, listed, pick_word, signs

MAX_ROWS = 2**20
"""As many as Excel has."""
MAX_CELLS = 5_000_000
MAX_PACKING = 100
_TITLE_ROWS = 50
_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]++")
_NUMBER = re.compile(r"[-+]?[0-9]{1,15}(\.[0-9]+)?([eE][-+]?0?[0-9])?")
_Lines = Iterator[tuple[str, list[str]]]


@dataclass(frozen=True, slots=True)
class Row:
    place: str
    cells: dict[str, str]
    """By field. Only fields that have a column are there."""

    def __getitem__(self, field: str) -> str:
        return self.cells.get(field, "")


@dataclass(frozen=True)
class Grid:
    rows: list[Row]
    other_columns: list[str]


def read(
    source: Source,
    headings: Mapping[str, Sequence[str]],
    enough: Callable[[set[str]], bool],
    needs: str,
) -> Grid:
    """`headings` has the usual names of each field's column, the likeliest first."""
    named = {pick_word(field, headings, "field"): name for field, name in source.columns.items()}
    wanted = {
        field: [named[field]] if field in named else names for field, names in headings.items()
    }
    workbook = source.start.startswith("PK\x03\x04")
    if not workbook and "\0" in source.text[:1000]:
        raise source.refusal("is not text or an .xlsx workbook. Save it as one of those.")
    tables = _sheets(source) if workbook else (_lines(source, mark) for mark in ",;\t|")
    rows: list[Row] = []
    others: dict[str, None] | None = None
    widest: list[str] = []
    unreadable: list[Refused] = []
    for lines in tables:
        for place, header in _top(lines, unreadable):
            widest = max(widest, [cell for cell in header if cell], key=len)
            places = _places(header, wanted, named)
            if named.keys() <= places.keys() and enough(set(places)):
                _check_distinct(source, place, header, places)
                rows += _rows(source, lines, header, places, workbook)
                used = set(places.values())
                unused = (name for column, name in enumerate(header) if name and column not in used)
                others = (others or {}) | dict.fromkeys(unused)
                break
        if others is not None and not workbook:
            break
    if others is None:
        raise unreadable[0] if unreadable else _no_header(source, headings, named, needs, widest)
    return Grid(rows, list(others))


def _no_header(
    source: Source, fields: Iterable[str], named: Mapping[str, str], needs: str, widest: list[str]
) -> Refused:
    if not widest:
        return source.refusal(f"is empty, or its first {_TITLE_ROWS} rows are. Export it again.")
    seen = f"Its widest row starts: {', '.join(widest[:12])}."
    wanted = f"{listed(named.values())}, and {needs}" if named else needs
    return source.refusal(
        f"has no header row with {wanted}. {seen}",
        "Name a column with {column}; the fields are {fields}.",
        column=Field("columns", "FIELD=HEADING"),
        fields=listed(fields),
    )


def _top(lines: _Lines, unreadable: list[Refused]) -> _Lines:
    """Where the header may be. With the wrong separator, good quotes can look unclosed."""
    try:
        yield from islice(lines, _TITLE_ROWS)
    except Refused as refusal:
        unreadable.append(refusal)


def _heading(text: str) -> str:
    return re.sub(r"[?:.*]", "", key(text))


def _places(
    header: list[str], wanted: Mapping[str, Sequence[str]], named: Mapping[str, str]
) -> dict[str, int]:
    free = {_heading(cell): place for place, cell in reversed(list(enumerate(header))) if cell}
    places = {}
    # The columns that the GM named are taken first.
    for field in sorted(wanted, key=lambda field: field not in named):
        there = (heading for heading in map(_heading, wanted[field]) if heading in free)
        if name := next(there, None):
            places[field] = free.pop(name)
    return places


def _check_distinct(source: Source, place: str, header: list[str], places: dict[str, int]) -> None:
    names = list(map(_heading, header))
    for column in places.values():
        if names.count(names[column]) > 1:
            raise source.refusal(
                f"has two columns called '{header[column]}' ({place}). Rename one."
            )


def _rows(
    source: Source, lines: _Lines, header: list[str], places: dict[str, int], workbook: bool
) -> Iterator[Row]:
    for place, cells in lines:
        source.advance(1)
        if not workbook and any(cells[len(header) :]):
            source.skip(place, "it has more cells than the header: a separator is not in quotes")
        elif any(cells) and cells != header:
            yield Row(place, {field: "".join(cells[i : i + 1]) for field, i in places.items()})


def _lines(source: Source, delimiter: str) -> _Lines:
    # With a line to spare at the end, any quotation that is left open runs over a line's end.
    lines, again = tee(chain((line[0] for line in _LINE.finditer(source.text)), ["\n"]))
    parse = partial(csv.reader, delimiter=delimiter, skipinitialspace=True)
    reader, start, n = parse(lines), 0, 1
    try:
        for cells in reader:
            written = list(islice(again, reader.line_num - start))
            # Strict only where a stray quote would swallow rows: `"Big" Tor` does no harm.
            if len(written) > 1:
                next(parse(written, strict=True))
            if len(cells) > 1 and cells[-1].count(delimiter) > 1 and cells[-1].endswith("\n"):
                raise csv.Error("it holds whole rows")
            yield f"row {n}", _cells(cells)
            start, n = reader.line_num, n + 1
    except csv.Error as error:
        raise source.refusal(
            f"has a quotation that is not closed, or a huge cell, in row {n} ({error}). Mend it."
        ) from None


def _sheets(source: Source) -> Iterator[_Lines]:
    import openpyxl

    data, sheets, size = io.BytesIO(source.data), [], 0
    try:
        unpacked = sum(member.file_size for member in zipfile.ZipFile(data).infolist())
        if unpacked > MAX_BYTES:
            raise OverflowError("it unpacks to more than 200 MB")
        if unpacked > max(MAX_PACKING * len(data.getvalue()), 10**6):
            raise OverflowError(f"it unpacks to more than {MAX_PACKING} times its size")
        with warnings.catch_warnings(action="ignore"):
            for sheet in openpyxl.load_workbook(data, read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()
                rows = []
                # openpyxl makes up every blank row and cell before a far one.
                for n, values in enumerate(sheet.iter_rows(values_only=True), 1):
                    if n > MAX_ROWS:
                        raise OverflowError(f"{sheet.title} has more than {MAX_ROWS:,} rows")
                    if (size := size + (len(values) or 1)) > MAX_CELLS:
                        raise OverflowError(f"it has more than {MAX_CELLS:,} cells, blanks and all")
                    if values.count(None) < len(values):
                        rows.append((f"{sheet.title}, row {n}", _cells(values)))
                sheets.append(rows)
    except Exception as error:  # openpyxl lets through whatever its parsers raise.
        raise source.refusal(
            f"is not a workbook that can be read ({error}). Save it as CSV."
        ) from None
    yield from map(streams.drained, sheets)


def _cells(values: Iterable[object]) -> list[str]:
    """Most cells repeat, and one copy of each keeps a long sheet small."""
    return ["" if value is None else sys.intern(str(value).strip()) for value in values]


def number(text: str) -> float | None:
    """With a decimal point or a decimal comma."""
    plain = signs(unicodedata.normalize("NFKC", text)).replace(",", ".").lstrip("'")
    return float(plain) if _NUMBER.fullmatch(plain) else None


def is_yes(text: str) -> bool:
    return key(text) not in ("", "no", "n", "false", "f", "0", "0.0", "public", "none", "null")
