"""A world's actors, put together as Export Data would give them."""

from typing import Any

from ledger.imports.foundry import documents
from ledger.imports.jsons import at
from ledger.imports.source import Source, Unusable


def joined(source: Source, journal: documents.Documents) -> documents.Documents:
    stored: dict[tuple[str, str], Any] = {}
    for place, actor in journal:
        # From version 11 its items come apart from it, with keys such as "!actors.items!Ab3.Cd4".
        kind = str(at(actor, "_key") or "!actors!").split("!")[1]
        key = kind, str(at(actor, "_id") or place)
        if at(actor, "$$deleted"):
            stored.pop(key, None)
        elif not at(actor, "$$indexCreated"):
            stored[key] = actor
    for kind, id in (key for key in stored if key[0] == "actors"):
        name = at(stored[kind, id], "name")
        place = f"actor {name[:80] if name and isinstance(name, str) else id}"
        try:
            yield place, _joined(stored, kind, id)
        except Unusable as error:
            source.skip(place, error, name)


def _joined(stored: dict[tuple[str, str], Any], kind: str, id: str) -> Any:
    """From version 11 a document lists only the ids of its items and effects."""
    if (kind, id) not in stored:
        raise Unusable("one of its items or effects is missing from the world")
    document = stored[kind, id]
    for part in ("items", "effects"):
        if isinstance(listed := at(document, part), list):
            document[part] = [
                _joined(stored, f"{kind}.{part}", f"{id}.{held}") if isinstance(held, str) else held
                for held in listed
            ]
    return document
