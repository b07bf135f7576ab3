"""The templates and styles that the HTML export and the served pages share."""

import re
from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from jinja2.ext import Extension
from markupsafe import Markup, escape

from ledger.kinds import kind_of
from ledger.reports.rolls import DOT
from ledger.words import plain


class Inline(NamedTuple):
    """A script or style sheet, with the hash by which a content security policy admits it."""

    text: Markup
    hash: str

    @classmethod
    def of(cls, *names: str) -> "Inline":
        return cls.holding("".join((files("ledger") / name).read_text("utf-8") for name in names))

    @classmethod
    def holding(cls, text: str) -> "Inline":
        return cls(Markup(text), f"sha256-{b64encode(sha256(text.encode()).digest()).decode()}")


_RIGHT_TO_LEFT = re.compile(
    "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufeff]+(?: +[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufeff]+)*"
)


def _shown(value: object) -> object:
    """Escaping leaves controls alone. A right-to-left name would take the sums after it along."""
    return _RIGHT_TO_LEFT.sub("\\g<0>\u200e", plain(value)) if type(value) is str else value


class _Unindented(Extension):
    """A template is indented for whoever reads it, and a phone need not fetch the spaces."""

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        return re.sub(r"(?m)^ +", "", source)


TEMPLATES = Environment(
    loader=PackageLoader("ledger", ""),
    extensions=[_Unindented],
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
    finalize=_shown,
)


_PLAIN_WORDS = {
    "drawn": "computer dice",
    "entered": "real dice",
    "joint": "phone dice",
    "ruling sealed": "partly secret",
    "the player's own": "the player's own roll",
}


def _plainly(line: str) -> str:
    """A roll's line without the terms of art, which are left to its explanation."""
    line = re.sub(r"(= -?\d+) in the open", r"\1", line)
    return DOT.join(_PLAIN_WORDS.get(part, part) for part in line.split(DOT))


def _linked(line: str) -> Markup:
    """With each entry's number as a link to it."""
    text = str(escape(_shown(line)))
    return Markup(re.sub(r"(?<![&\w])#(\d{1,15})\b", r'<a href="#e\1">#\1</a>', text))


TEMPLATES.globals["kind_of"] = kind_of
TEMPLATES.filters |= {"plainly": _plainly, "linked": _linked}


def piece(template: str, macro: str, *arguments: object) -> str:
    """One macro's HTML, to be put into a page that is already open."""
    return str(getattr(TEMPLATES.get_template(template).module, macro)(*arguments)).strip()
