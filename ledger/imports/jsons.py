"""Other programs' JSON, which may have any shape."""

from typing import Any


def at(value: Any, *path: str) -> Any:
    """What lies under these keys, one inside the other. None if any is missing."""
    for key in path:
        if not isinstance(value, dict):
            return None
        value = value.get(key)
    return value


def listed(document: Any, *under: str) -> list[Any]:
    """Its records: one alone, a list of them, or a list `under` one of these keys."""
    if isinstance(document, dict):
        document = next((document[key] for key in under if key in document), [document])
    return document if isinstance(document, list) else []


def any_has(records: list[Any], *keys: str) -> bool:
    return any(isinstance(record, dict) and record.keys() >= set(keys) for record in records)


def said(value: object) -> str:
    """A number or a text, as it is printed."""
    if isinstance(value, dict | list):
        raise TypeError
    if isinstance(value, float):
        return f"{value:g}"
    return "" if value is None else str(value)


def place(n: int, record: Any) -> tuple[str, str]:
    """Where a record is, for a reader, and its name if it has one."""
    name = at(record, "name")
    return (f"monster {name[:80]}", name) if name and isinstance(name, str) else (f"entry {n}", "")
