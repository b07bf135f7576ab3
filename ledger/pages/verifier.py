"""The verifier as one HTML file, which needs no server and fetches nothing."""

import json
import re
from importlib.resources import files
from posixpath import dirname, normpath

from ledger import events
from ledger.pages import TEMPLATES, Inline

_FOLDER = "pages/static/verify"
_IMPORT = re.compile(r'^import (\{[^}]*\}) from "(.+)";', re.M)
_DECLARED = re.compile(r"^export ((?:async )?\S+ (\w+))", re.M)
_LISTED = re.compile(r"\bexport ?\{([^}]*)\};")
FORMAT_MODULE = f"{_FOLDER}/format.js"


def format_module() -> str:
    """What the browser must know of the stored format, made from the events themselves."""

    def tags(secrecy: str) -> list[str]:
        return [event.tag() for event in events.EVENTS if event.secrecy == secrecy]

    known = {
        "FORMAT": events.FORMAT,
        "TYPES": [event.tag() for event in events.EVENTS],
        "ALWAYS_PUBLIC": tags("public"),
        "ALWAYS_SEALED": tags("sealed"),
        "DICE_FIELDS": ["type", *events.DiceFell.__struct_fields__],
    }
    return "".join(f"export const {name} = {json.dumps(value)};\n" for name, value in known.items())


def source(name: str) -> str:
    return format_module() if name == FORMAT_MODULE else (files("ledger") / name).read_text("utf-8")


def page() -> str:
    modules: dict[str, str] = {}
    _link(f"{_FOLDER}/alone.js", modules)
    script = Inline.holding("const modules = {};\n" + "".join(modules.values()))
    style = Inline.of("pages/static/style.css", f"{_FOLDER}/report.css", f"{_FOLDER}/alone.css")
    return TEMPLATES.get_template("pages/templates/verifier.html").render(
        script=script, style=style
    )


def _link(name: str, modules: dict[str, str]) -> str:
    """A page on disk may not import files, so each module becomes a function, after its imports."""

    def imported(found: re.Match[str]) -> str:
        return f"const {found[1]} = {_link(normpath(f'{dirname(name)}/{found[2]}'), modules)};"

    if name not in modules:
        text = _IMPORT.sub(imported, source(name))
        exports = [match[2] for match in _DECLARED.finditer(text)]
        exports += [
            re.sub(r"([\w$]+) as (\w+)", r"\2: \1", listed) for listed in _LISTED.findall(text)
        ]
        body = _LISTED.sub("", _DECLARED.sub(r"\1", text))
        modules[name] = (
            f'modules["{name}"] = (() => {{\n{body}return {{ {", ".join(exports)} }};\n}})();\n'
        )
    return f'modules["{name}"]'
