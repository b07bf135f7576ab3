"""Making a power or an effect from lists and boxes. Each row of the form is one clause."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from ledger.errors import Refused
from ledger.service.results import DAMAGE_TYPES, CharacterSheet, Rulebook


class Piece(NamedTuple):
    """A box, or with `choices` a list. It is `several` if more than one may be ticked."""

    label: str
    choices: Mapping[str, str] | None = None
    hint: str = ""
    several: bool = False


Pieces = dict[str, Piece]


class Row(NamedTuple):
    title: str
    clause: str
    """How its pieces are typed."""
    optional: tuple[str, ...] = ()


_BONUS = Row("A bonus or a penalty", "{much} {sort} on {what}", ("sort",))
_EDGE = Row("(Dis)advantage", "{does} on {what}")
_SWING = Row("Attacks", "{much} attacks with {what}")
ROWS = {
    "cost": Row("It spends", "spends {what} {much}", ("much",)),
    "lasting": Row("It lasts", "{much}; {does}", ("much", "does")),
    "amount": Row("Damage or healing", "{much} {sort} {does}", ("sort",)),
    "save": Row("A save", "{what} save {much} for {does}"),
    "reaction": Row("After a roll", "{does}"),
    "bonus": _BONUS,
    "other_bonus": _BONUS._replace(title="Another"),
    "edge": _EDGE,
    "other_edge": _EDGE._replace(title="One more"),
    "failure": Row("Sure to fail", "fail on {what}"),
    "defence": Row("A defence", "{does} {sorts}"),
    "state": Row("Also", "{what}; {does}", ("what", "does")),
    "swing": _SWING,
    "other_swing": _SWING._replace(title="More attacks"),
    "drain": Row("It drains the hit point maximum", "drains {sort}"),
}

_SPANS_IN_A_FIGHT = {
    "until start of next turn": "until their next turn starts",
    "until end of next turn": "until their next turn ends",
    "1 round": "1 round",
    "10 rounds": "a minute (10 rounds)",
    "100 rounds": "ten minutes (100 rounds)",
}
_SPANS = {
    "once": "for one roll",
    "until short-rest": "until a short rest",
    "until long-rest": "until a long rest",
    "always": "always, with no need to use it",
}
_REACTIONS_TO_A_D20 = {
    "reroll": "reroll the d20",
    "reroll and keep best": "reroll, and keep the better",
    "replace the d20": "replace the d20",
    "succeed": "make it a success",
}
_REACTIONS = {"halve damage": "halve its damage"}


def _as_named(names: Sequence[str]) -> dict[str, str]:
    return {name: name for name in names}


def pieces(book: Rulebook, who: CharacterSheet | None = None) -> dict[str, Pieces]:
    """For each row that these rules and this sheet can have. With nobody, for a circumstance."""
    rows = _of_an_effect(book)
    if who:
        rows |= {f"other_{name}": rows[name] for name in ("bonus", "edge") if name in rows}
        rows |= _of_a_power(book) | _of_a_sheet(who)
        if conditions := sorted(book.conditions):
            rows["state"]["what"] = Piece("A condition", _as_named(conditions))
    return {name: rows[name] for name in ROWS if name in rows}


def _of_an_effect(book: Rulebook) -> dict[str, Pieces]:
    what = Piece("On", _targets(book))
    hint = "+2, or -1d4" if book.system.has("bonus dice") else "+1, or -1"
    rows = {"bonus": {"much": Piece("How much", hint=hint), "what": what}}
    if book.system.has("adv"):
        edges = _as_named(["advantage", "disadvantage", "fail"])
        rows["edge"] = {"does": Piece("Which", edges), "what": what}
    else:
        rows["failure"] = {"what": what}
    states = ["cannot act"]
    if book.system.has("attack"):
        states += ["evasion", "critical on 19", "critical on 18"]
        defences = ["resist", "resist nonmagical", "immune", "vulnerable"]
        rows["bonus"]["sort"] = Piece("Type, if on damage", _as_named(DAMAGE_TYPES))
        rows["defence"] = {
            "does": Piece("Which", _as_named(defences)),
            "sorts": Piece("Against", _as_named(["all", *DAMAGE_TYPES]), several=True),
        }
    return rows | {"state": {"does": Piece("An effect", _as_named(states))}}


def _of_a_power(book: Rulebook) -> dict[str, Pieces]:
    reactions = (_REACTIONS_TO_A_D20 if book.system.has("natural") else {}) | _REACTIONS
    spans = _SPANS_IN_A_FIGHT if book.system.has("initiative") else {}
    rows = {
        "amount": {
            "does": Piece("Which", _as_named(["damage", "healing", "temporary hp"])),
            "much": Piece("How much", hint="8d6, or 2d8+3"),
            "sort": Piece("Type", _as_named(DAMAGE_TYPES)),
        },
        "drain": {"sort": Piece("By which damage", _as_named(["all", *DAMAGE_TYPES]))},
        "reaction": {"does": Piece("A reaction", reactions)},
        "lasting": {"much": Piece("How long", spans | _SPANS)},
    }
    if book.system.has("save"):
        rows["lasting"]["does"] = Piece("Concentration", {"concentration": "takes concentration"})
        rows["save"] = {
            "what": Piece("With", book.system.abilities),
            "much": Piece("DC", hint="DC"),
            "does": Piece("If it is made", {"half": "half the damage", "none": "nothing happens"}),
        }
    return rows


def _of_a_sheet(who: CharacterSheet) -> dict[str, Pieces]:
    weapons = _as_named([weapon.name for weapon in who.attacks or ()])
    swing = {"much": Piece("How many", _as_named("123456")), "what": Piece("With", weapons)}
    rows = dict.fromkeys(["swing", "other_swing"][: len(weapons)], swing)
    if who.counters:
        counter = Piece("Counter", _as_named(list(who.counters)))
        rows["cost"] = {"what": counter, "much": Piece("How many", hint="how many, if not 1")}
    return rows


def _targets(book: Rulebook) -> dict[str, str]:
    system, named = book.system, {"checks": "all checks", "max hp": "maximum hit points"}
    if own := {kind.name: f"{kind.name} rolls" for kind in system.kinds if kind.own}:
        named |= {"checks": "every kind of roll", "plain checks": "plain checks", **own}
    if system.has("attack"):
        named |= {"ac": "armour class"}
        for reach in ("", "melee ", "ranged "):
            named |= _as_named([f"{reach}attacks", f"{reach}damage"])
            named[f"{reach}attacks against"] = f"{reach}attacks against them"
        named |= {"attacks and saves": "attacks and saves", "initiative": "initiative"}
    if system.has("save"):
        named |= {
            "saves": "all saves",
            "death saves": "death saves",
            "concentration": "concentration",
        }
        named |= _as_named([f"{ability} saves" for ability in system.abilities])
    return named | _as_named(
        [*(f"{ability} checks" for ability in system.abilities), *sorted(book.skills)]
    )


def not_understood() -> Refused:
    """For a form that no page of this version makes."""
    return Refused("That form was not understood.", "Load the page again.")


def typed(filled: Mapping[str, Mapping[str, Any]]) -> str:
    """The clauses that the rows come to."""
    if filled.keys() - ROWS.keys():
        raise not_understood()
    return "; ".join(
        clause for name in ROWS if name in filled for clause in _clauses(ROWS[name], filled[name])
    )


def _clauses(row: Row, given: Mapping[str, Any]) -> Iterator[str]:
    words = {
        name: ", ".join(value) if isinstance(value, list) else value
        for name, value in given.items()
    }
    try:
        yield row.clause.format_map(dict.fromkeys(row.optional, "") | words)
    except KeyError:
        raise Refused(
            "“{row}” is only partly filled in.", "Finish it, or clear it.", row=row.title
        ) from None
