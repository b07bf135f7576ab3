"""Each problem that the audit can report is one that some test here expects of a forgery."""

import ast
import re
from pathlib import Path

import ledger
from tests.rules import test_versions

SOURCE = Path(ledger.__file__).parent
REPORTING = [*(SOURCE / "audit").glob("*.py"), SOURCE / "reading/invariants.py"]
NOT_PROBLEMS = ("_summary", "_remarks")


def wording(text):
    """With a gap where a value goes."""
    if isinstance(text, ast.JoinedStr):
        return "".join(wording(part) or "…" for part in text.values)
    return text.value if isinstance(text, ast.Constant) and isinstance(text.value, str) else ""


def texts(node):
    if wording(node):
        yield wording(node)
    elif not isinstance(node, ast.Expr) or not wording(node.value):
        for child in ast.iter_child_nodes(node):
            yield from () if getattr(child, "name", "") in NOT_PROBLEMS else texts(child)


def phrases(text):
    runs = (re.findall(r"[\w']+", piece) for piece in text.split("…"))
    return {" ".join(words[at : at + 3]) for words in runs for at in range(len(words) - 2)}


def test_a_new_check_of_the_audit_needs_a_forgery():
    paths = (path for path in REPORTING if path.name != "interventions.py")
    problems = {text for path in paths for text in texts(ast.parse(path.read_bytes()))}
    problems = {text for text in problems if phrases(text)}
    tests = [*Path(__file__).parent.glob("test_*.py"), Path(test_versions.__file__)]
    expected = {
        phrase
        for path in tests
        for text in texts(ast.parse(path.read_bytes()))
        for phrase in phrases(text)
    }
    assert len(problems) > 70
    undrawn = []
    for problem in sorted(problems):
        others = {phrase for other in problems - {problem} for phrase in phrases(other)}
        if not (phrases(problem) - others or phrases(problem)) & expected:
            undrawn.append(problem)
    assert undrawn == []
