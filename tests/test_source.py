"""Rules of the code that no linter has."""

import ast
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_a_variable_is_named_for_what_it_holds():
    vague = [
        f"{path.relative_to(ROOT)}:{node.lineno}"
        for folder in ("ledger", "cli", "migrations")
        for path in (ROOT / folder).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if "it" in (getattr(node, "id", None), getattr(node, "arg", None))
    ]
    assert vague == []
