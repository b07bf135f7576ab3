"""What a file seems to be, when the import that it was given to can make nothing of it."""

import re
import zipfile
from contextlib import suppress
from typing import Literal, NamedTuple

from ledger.errors import Refused, uses
from ledger.imports.source import Source

Wanted = Literal["rolls", "sheets"]

_FOR_SHEETS = "For characters and monsters, use {import_characters}."
_FOR_ROLLS = "For rolls, use {import_rolls}."
INSTEAD = {
    "rolls": "Rolls come from a Foundry world, Roll20's chat archive, Fantasy Grounds' "
    "chatlog.html, Avrae's messages or a spreadsheet.",
    "sheets": "Sheets come from Foundry's Export Data, a spreadsheet with a row for each, Markdown "
    "stat blocks, or the JSON of the SRD, Open5e or 5etools.",
}


class _Guess(NamedTuple):
    mark: str
    """A pattern for the start of the file, or for the names in a zip."""
    what: str
    rolls: str | None = ""
    """What to do instead, or nothing for the usual advice. None if that import reads these."""
    sheets: str | None = ""


_AS_CSV = "Save it as .xlsx or CSV."
_UNPACK = "Unpack it first."
_RESTORE = "To bring a campaign back from its archive, use {restore}."
_UNFENCE = "Save what is between the lines of ``` as a .json file, and import that."
_UNCOMMENT = "Take out the lines that start with //."
_ZIPPED: tuple[_Guess, ...] = (
    _Guess(r"^word/", "a Word document"),
    _Guess(r"^mimetype$", "an OpenDocument file", _AS_CSV, _AS_CSV),
    _Guess(r"^Index/Document\.iwa$", "a Numbers or Pages file", _AS_CSV, _AS_CSV),
    _Guess(r"(^|/)(definition|db)\.xml$", "a Fantasy Grounds module or campaign",
           "Its rolls are in chatlog.html: unpack that, and import it."),
)  # fmt: skip
_GUESSES: tuple[_Guess, ...] = (
    _Guess(r"\A%PDF", "a PDF"),
    _Guess(r"\A(.PNG|.{6}JFIF|.{6}Exif|GIF8|RIFF.{4}WEBP)", "a picture"),
    _Guess(r"\A\xd0\xcf\x11\xe0", "an old Excel or Word file", _AS_CSV, _AS_CSV),
    _Guess(r"\A\{\\rtf", "rich text", "Save it as plain text.", "Save it as plain text."),
    _Guess(r"\A(\x1f\x8b|7z\xbc\xaf|Rar!)", "a packed file", _UNPACK, _UNPACK),
    _Guess(r"\ASQLite format 3", "a database, not text or a workbook"),
    _Guess(r'\A\{"n": ?1, ?"entry":', "a campaign's archive", _RESTORE, _RESTORE),
    _Guess(r'\A\s*[\[{].*"(whisper|speaker)" ?:', "Foundry's chat messages", None, _FOR_ROLLS),
    _Guess(r"<root [^>]*(version|release)=", "Fantasy Grounds' db.xml, or an export from it",
           "Its rolls are in chatlog.html, in the same folder: import that.",
           "Its sheets cannot be read. Put them in a spreadsheet, with a row for each."),
    _Guess(r"(Session|Chat log) started at", "Fantasy Grounds' chat log", None, _FOR_ROLLS),
    _Guess(r"data-messageid|var msgdata", "a Roll20 chat archive", None, _FOR_ROLLS),
    _Guess(r"\A\s*(?=<)(?!.*<(html|body|div|font)\b)(<\?xml|<\w+[^<>]*>\s*<)", "XML"),
    _Guess(r"\A\s*<(?!.*\*\*)", "a web page", None),
    _Guess(r"```statblock|^statblock:|\{\{monster|\*\*Armou?r Class", "a stat block",
           _FOR_SHEETS, None),
    _Guess(r"(```|~~~) ?(json\w*)? *+\r?\n\s*+[\[{]", "Markdown with JSON in a fence",
           _UNFENCE, _UNFENCE),
    _Guess(r"\A(\s*+//[^\n]*+)++\s*+[\[{]", "JSON with a comment", _UNCOMMENT, _UNCOMMENT),
    _Guess(r'\A\s*[\[{].*"(readonlyUrl|baseHitPoints)" ?:', "a character from D&D Beyond", "",
           "Bring it into Foundry and use Export Data, or put it in a spreadsheet."),
    _Guess(r'\A\s*\{.*"(strPoints|hitDice)" ?:.*"armorName" ?:', "a .monster file from Tetra-cube",
           "", "Choose View Markdown there, and import that."),
    _Guess(r'\A\s*[\[{].*"HP" ?: ?\{\s*"Value"', "a creature from Improved Initiative"),
    _Guess(r'\A\s*\{.*"build" ?:.*"ancestry" ?:', "a character from Pathbuilder"),
    _Guess(r'\A\s*\{.*"schema_version" ?:.*"attribs" ?:', "a character from Roll20"),
    _Guess(r'\A\s*[\[{].*"(hit_points|monster|abilities)" ?:', "JSON with monsters or characters",
           _FOR_SHEETS, None),
    _Guess(r"^Armou?r Class:? [0-9]|^AC [0-9]", "a stat block in plain text", _FOR_SHEETS,
           "Lay it out as Homebrewery does, with **Armor Class** and each action's name in bold."),
)  # fmt: skip


def refusal(source: Source, wanted: Wanted) -> Refused | None:
    """None if it may well be a file of the right sort, whose reader has said what is wrong."""
    if not (guess := _guess(source)):
        return None
    advice = guess.rolls if wanted == "rolls" else guess.sheets
    if advice is None:
        return None
    return source.refusal(
        f"seems to be {guess.what}.",
        advice or INSTEAD[wanted],
        **uses("import_characters", "import_rolls", "restore"),
    )


def _guess(source: Source) -> _Guess | None:
    if not source.path.is_file():
        return None
    with source.opened() as file:
        start = file.read(100_000)
    # A mark is looked for in the bytes, each as one character, and in the text that they make.
    guesses, texts = _GUESSES, [start.decode("latin-1"), source.start]
    if start.startswith(b"PK"):
        with suppress(zipfile.BadZipFile, OSError), zipfile.ZipFile(source.path) as archive:
            guesses, texts = _ZIPPED, ["\n".join(archive.namelist())]
    for guess in guesses:
        if any(re.search(guess.mark, text, re.M | re.S) for text in texts):
            return guess
    return _Guess("", "a note with no stat block or table") if source.path.suffix == ".md" else None
