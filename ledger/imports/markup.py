"""Reading HTML."""

from typing import Any

import lxml.html

Element = Any


def parse(markup: str) -> Element:
    """Raises RecursionError where the parser gave up on deep nesting."""
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True)
    root = lxml.html.document_fromstring(b"<body>" + markup.encode(errors="replace"), parser)
    if any("depth" in error.message for error in parser.error_log):
        raise RecursionError
    return root


def words(element: Element) -> str:
    return " ".join(" ".join(element.itertext()).split())


def stripped(markup: object) -> str:
    if not isinstance(markup, str):
        return ""
    return words(parse(markup)) if "<" in markup or "&" in markup else markup
