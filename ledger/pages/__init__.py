"""The templates and styles that the HTML export and the served pages share."""

from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ledger.kinds import KINDS
from ledger.words import plain


class Inline(NamedTuple):
    """A script or style sheet, with the hash by which a content security policy admits it."""

    text: Markup
    hash: str

    @classmethod
    def of(cls, *names: str) -> "Inline":
        text = "".join((files("ledger") / name).read_text("utf-8") for name in names)
        return cls(Markup(text), f"sha256-{b64encode(sha256(text.encode()).digest()).decode()}")


TEMPLATES = Environment(
    loader=PackageLoader("ledger", ""),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
    # Escaping leaves control characters and direction overrides alone.
    finalize=lambda value: plain(value) if type(value) is str else value,
)


TEMPLATES.globals["kinds"] = KINDS
