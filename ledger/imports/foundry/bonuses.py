"""What a Foundry actor adds to its checks, saves and initiative, besides its training."""

from collections.abc import Iterator
from typing import Any

from ledger import rules
from ledger.imports import fighting
from ledger.imports.foundry.formulas import Values, bonus, data_of, whole
from ledger.imports.foundry.items import CODES
from ledger.imports.jsons import at
from ledger.imports.sheets import FoundSheet
from ledger.imports.source import Unusable
from ledger.requests import Sheet
from ledger.words import listed

POWER = "foundry bonuses"
"""One power that is always on holds them all, so that a later import can take them away."""
_Bonuses = Iterator[tuple[str, list[object]]]
"""What each is on, and its formulas."""


def read(sheet: FoundSheet, actor: Any, values: Values, skills: dict[str, str]) -> None:
    """`skills` has the name for each code."""
    data, clauses = data_of(actor), []
    stored, newer = list(_stored(data, skills)), list(_of_a5e(sheet, data, skills))
    if _is_of_a_later_a5e(data):
        # Its migration copied the old fields and left them there. Only the copies count.
        copied = {target for on, _ in newer for target in on.split(", ")}
        left = (on for on, formulas in stored if on not in copied and _says_any(formulas))
        sheet.left_out += [f"an old bonus on {on}, which Foundry no longer adds" for on in left]
        stored = []
    for on, formulas in (*stored, *newer):
        try:
            if total := bonus(values, *formulas):
                clauses.append(f"{total} on {on}")
        except Unusable as error:
            sheet.left_out.append(f"a bonus on {on} ({error})")
    sheet.owns.add(POWER)
    if clauses:
        power = f"{POWER}={'; '.join(clauses)}; always"
        sheet.lines[f"the power {power}"] = Sheet(powers=[power])
    _leave_out(sheet, data, skills)


def _is_of_a_later_a5e(data: Any) -> bool:
    return isinstance(at(data, "bonuses", "skills"), dict) or bool(_group(data, "abilities"))


def _says_any(formulas: list[object]) -> bool:
    return any(str(formula or 0).strip() not in ("", "0") for formula in formulas)


def drop_superseded(data: Any) -> None:
    """Where dnd5e 6 has a bonus in `rolls`, the one left in `bonuses` no longer counts."""
    moved = [(code, way, way, code) for code in CODES for way in ("attack", "damage")]
    moved += [("abilities", kind, "ability", kind) for kind in ("check", "save", "skill")]
    for group, name, *new in moved:
        if at(data, "bonuses", group, name) and at(data, "rolls", *new, "bonus"):
            del data["bonuses"][group][name]


def _stored(data: Any, skills: dict[str, str]) -> _Bonuses:
    """dnd5e 6 moved each from `bonuses` to a `roll`."""
    for kind in ("check", "save"):
        old = at(data, "bonuses", "abilities", kind)
        yield f"{kind}s", [old, at(data, "rolls", "ability", kind, "bonus")]
        for ability, stored in data["abilities"].items():
            own = [at(stored, kind, "bonus"), at(stored, kind, "roll", "bonus")]
            yield f"{ability} {kind}s", [at(stored, "bonuses", kind), *own]
    for code, stored in (data.get("skills") or {}).items():
        own = [at(stored, "roll", "bonus"), at(stored, "check", "roll", "bonus")]
        yield skills[code], [at(stored, "bonuses", "check"), *own]
        yield f"passive {skills[code]}", [at(stored, "bonuses", "passive")]


def _of_a5e(sheet: FoundSheet, data: Any, skills: dict[str, str]) -> _Bonuses:
    """Each has its `context`. One that is not ticked by `default` holds only at times."""
    for group in ("abilities", "skills", "attacks", "damage"):
        for each in _group(data, group):
            if not each.get("default", True) or at(each, "context", "isCritBonus"):
                sheet.left_out.append(f"the bonus {each.get('label') or each['formula']}")
            elif targets := list(_targets(data, each.get("context") or {}, skills)):
                yield ", ".join(targets), [each["formula"]]


def _group(data: Any, name: str) -> list[Any]:
    held = (at(data, "bonuses", name) or {}).values()
    return [each for each in held if at(each, "formula")]


def _targets(data: Any, context: Any, skills: dict[str, str]) -> Iterator[str]:
    anyone = not context.get("requiresProficiency")
    for code in context.get("skills") or []:
        if code in skills and (anyone or at(data, "skills", code, "proficient")):
            yield f"passive {skills[code]}" if context.get("passiveOnly") else skills[code]
    for ability in context.get("abilities") or []:
        if anyone or at(data, "abilities", ability, "save", "proficient"):
            kinds = (kind for kind in ("check", "save") if kind in (context.get("types") or []))
            yield from (f"{ability} {kind}s" for kind in kinds)


def _leave_out(sheet: FoundSheet, data: Any, skills: dict[str, str]) -> None:
    if at(data, "bonuses", "abilities", "skill") or at(data, "rolls", "ability", "skill", "bonus"):
        sheet.left_out.append("a bonus to all skills")
    for kind in ("check", "skill", "tool", "save"):
        share = at(data, "rolls", "ability", kind, "proficiency")
        if share and (kind, share) != ("save", 1):
            sheet.left_out.append(f"a share of proficiency on all {kind}s")
    rolls = {skills[code]: stored for code, stored in (data.get("skills") or {}).items()}
    for name, skill in rules.SYSTEMS["a5e"].skills.items():
        if (ability := at(rolls, name, "ability") or skill.ability) != skill.ability:
            sheet.left_out.append(f"that it uses {ability} for {name}")
    for ability, stored in data["abilities"].items():
        rolls |= {f"{ability} {kind}s": stored.get(kind) for kind in ("check", "save")}
        if any(at(stored, kind, "expertiseDice") for kind in ("check", "save")):
            sheet.left_out.append(f"an expertise die on {ability} checks or saves")
    rolls["initiative"] = at(data, "attributes", "init")
    changed = [
        name
        for name, stored in rolls.items()
        if any(at(stored, "roll", way) for way in ("mode", "min", "max"))
        or int(at(stored, "minRoll") or 1) > 1
    ]
    if changed:
        sheet.left_out.append(f"advantage, disadvantage or a least roll on {listed(changed)}")


def read_initiative(sheet: FoundSheet, actor: Any, values: Values) -> None:
    """Once the feats are known. A printed initiative stands for all that a sheet would add."""
    data = data_of(actor)
    stored = at(data, "attributes", "init") or at(data, "attributes", "initiative") or {}
    formulas = [stored.get("bonus"), stored.get("value"), at(stored, "roll", "bonus")]
    formulas += [
        each["formula"] for each in _group(data, "initiative") if each.get("default", True)
    ]
    if at(actor, "flags", "dnd5e", "initiativeAlert") and "alert" not in sheet.feats:
        formulas.append("@prof")  # As the 2024 rules have it.
    modifier = values.get(f"{stored.get('ability') or 'dex'}.mod", 0)
    try:
        total = whole(values, modifier, *formulas)
    except Unusable as error:
        sheet.left_out.append(f"its bonus to initiative ({error})")
        return
    jack = values["prof"] // 2 if "jack of all trades" in sheet.lines else 0
    fighting.initiative(sheet, str(total + jack), values.get("dex.mod", 0) + jack)
