"""An entry's whole story, in plain words."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import TYPE_CHECKING

from ledger.events import (
    NOBODY,
    Attempt,
    Called,
    Entry,
    Face,
    HealthChanged,
    PowerUsed,
    Resolved,
    Revealed,
    RollImported,
    RollPart,
    Term,
    settings_text,
)
from ledger.reading import powers, state
from ledger.reports import happenings, imported, proofs, sums
from ledger.reports.corrections import as_rolled
from ledger.reports.items import Participant, Section, ShownTerm
from ledger.reports.page import Page, page as page_of
from ledger.reports.rolls import Telling
from ledger.rules.fighting import damage_rule
from ledger.rules.judgement import chances, formulas_of
from ledger.rules.rulebook import Rulebook
from ledger.rules.system import RETRYING
from ledger.rules.together import group_rule
from ledger.words import listed, plain, when

if TYPE_CHECKING:
    from ledger.rules.formulas.judging import Judge

_HEADINGS = (
    "Entered", "Dice", "Terms", "Rule", "What it did", "Odds", "Retry", "Afterwards", "Proof",
)  # fmt: skip
_ROLES = {
    "expertise": "expertise die",
    "bonus": "bonus die",
    "extra": "extra damage",
    "standing": "the defender's bonus die",
    "critical": "picks the critical's effect",
    "roll-off": "roll-off",
    "replaced": "replaced by another",
    "mistyped": "mistyped, and corrected",
}
_ORIGINS = {
    "drawn": "drawn by the GM's computer",
    "entered": "entered from a physical die",
    "imported": "imported from another tool",
    "joint": "drawn jointly",
}
_EFFECTS = {
    "advantage": "advantage:",
    "help": "advantage:",
    "inspiration": "advantage:",
    "disadvantage": "disadvantage:",
    "expertise": "expertise:",
    "specialty": "expertise, from the specialty",
    "cap": "expertise",
    "rattled": "no expertise:",
    "tool": "using",
    "critical": "a hit is critical:",
    "reroll": "a 1 is rerolled:",
    "untrained": "fails:",
    "unable": "fails:",
    "failure": "fails:",
    "impossible": "fails: the task is",
    "trivial": "succeeds: the task is",
    "success": "succeeds:",
    "foretold": "the d20 is replaced:",
    "second-try": "a d20 is rerolled:",
}


def moment(at: str) -> str:
    return f"{at[:10]} {at[11:19]} UTC"


def percent(chance: Fraction) -> str:
    """Never rounded to a certainty."""
    shown = f"{float(chance):.1%}".replace(".0%", "%")
    if 0 < chance < 1:
        shown = {"0%": "under 0.1%", "100%": "over 99.9%"}.get(shown, shown)
    return shown


def explain(page: Page, entry: Entry) -> list[Section]:
    event = entry.event
    parts: dict[str, list[str]] = {heading: [] for heading in _HEADINGS}
    if roll := page.rolls.get(entry.n):
        parts |= _of_a_roll(Telling.of(page, roll))
    elif isinstance(event, RollImported):
        parts |= _of_an_import(event)
    elif isinstance(event, PowerUsed):
        parts |= _of_a_power(page, entry.n, event)
    parts["Entered"].insert(0, f"By {event.by} on {moment(event.at)}.")
    parts["Afterwards"] += _afterwards(page, entry.n)
    parts["Proof"] += proofs.of_its_seal(entry)
    return [Section(head, list(map(plain, lines))) for head, lines in parts.items() if lines]


def _of_a_roll(telling: Telling) -> dict[str, list[str]]:
    page, people = telling.page, telling.participants()
    return {
        "Entered": list(_answers(telling)),
        "Dice": [_own(people, person, _face(face)) for person in people for face in person.faces],
        "Terms": [
            _own(people, person, _term(page, term) + when(_replaced(person, term), " (replaced)"))
            for person in people
            for term in person.terms
            if term.kind not in RETRYING
        ],
        "Rule": list(_rule(telling)),
        "Odds": list(_odds(telling)),
        "Retry": list(_retry(telling)),
        "Afterwards": list(_first_version(telling)),
        "Proof": list(proofs.of_a_roll(telling, people)),
    }


def _of_an_import(event: RollImported) -> dict[str, list[str]]:
    then = f"on {moment(event.rolled_at)}" if event.rolled_at else "at a time that is not known"
    return {
        "Entered": [f"{event.speaker or 'Someone'} rolled it in {event.source}, {then}."],
        "Dice": [*map(_face, imported.faces(event)), *imported.fate(event)],
        "Rule": ["It is history: it is not judged again, and locks nothing."],
        "Proof": [proofs.OF_DICE["imported"]],
    }


def _of_a_power(page: Page, n: int, used: PowerUsed) -> dict[str, list[str]]:
    history = page.history
    power = used.written in history.about([used.written]).entries and powers.written(history, used)
    does = f": {power.words}." if power else ", which is sealed."
    parts = [entry for entry in history.about([n]).entries.values() if entry.event.part_of() == n]
    told = page_of(history, history.about([entry.n for entry in parts]), 0, 0)
    return {
        "Rule": [f"On the sheet since #{used.written}{does}"],
        "What it did": [f"#{entry.n}: {_in_one_line(told, entry)}" for entry in parts],
    }


def _in_one_line(page: Page, entry: Entry) -> str:
    if roll := page.rolls.get(entry.n):
        return " / ".join(Telling.of(page, roll).whole())
    return happenings.lines(page, entry)[0]


def _own(people: list[Participant], person: Participant, line: str) -> str:
    return f"{person.character}: {line}" if len(people) > 1 else line


def _face(face: Face) -> str:
    use = "dropped" if face.dropped else "kept"
    if face.role in _ROLES:
        unused = face.dropped and face.role not in ("replaced", "mistyped")
        use = _ROLES[face.role] + when(unused, ", not used")
    return (
        when(face.pool, f"{face.pool}: ")
        + f"d{face.sides} showed {face.face} ({use}), {_ORIGINS[face.origin]}"
    )


def _cited(page: Page, term: Term | ShownTerm) -> list[str]:
    return [f"#{n}" + when(n in page.voids, " (since voided)") for n in term.sources]


def _term(page: Page, term: ShownTerm) -> str:
    sources = listed(_cited(page, term))
    amount = sums.amount(term) + when(term.kind == "extra", " on damage:")
    what = f"{amount or _EFFECTS.get(term.kind, '')} {term.label}".strip()
    return f"{what}, from {sources}" if sources else f"{what}, on the GM's word"


def _replaced(person: Participant, term: ShownTerm) -> bool:
    """The GM's last word on an armour class stands in for any other."""
    said = [other for other in person.terms if other.kind == "said-armour"]
    return bool(said) and term.kind in ("armour", "said-armour") and term is not said[-1]


def _answers(telling: Telling) -> Iterator[str]:
    called = telling.roll.called
    if called.session:
        yield f"It belongs to session {called.session}."
    for part in telling.version.parts:
        event = part.event
        if isinstance(event, Resolved) and event.cmd != telling.version.event.cmd:
            note = when(event.note, f" Note: {event.note}")
            yield f"An answer was entered by {event.by} on {moment(event.at)}.{note}"


def _rule(telling: Telling) -> Iterator[str]:
    call = telling.call
    if telling.kind.moves == "damage":
        yield f"{damage_rule(call.settings)} (Rules {_rules(telling)}.)"
        return
    if telling.kind.moves:
        yield "Healing stops at the maximum. Temporary hit points do not add up: the higher stays."
        return
    if telling.kind.against == "nothing":
        yield "A free roll: it has a total, and decides nothing."
        return
    if judge := formulas_of(call):
        yield from _of_formulas(telling, judge)
    else:
        yield f"{telling.system.rule(call)} (Rules {_rules(telling)}.)"
    if changed := _settings(telling):
        yield f"Settings at the time: {settings_text(changed)}."
    if call.no_critical:
        yield "The GM waived criticals."
    if any(result.final for result in telling.verdict.results):
        yield "A total that is called out as final is taken as it is."
    elif not judge and any(result.called_out is not None for result in telling.verdict.results):
        yield "A total that is called out covers the dice and the sheet. Other modifiers add to it."
    if call.concentration:
        held = telling.page.mention(call.concentration)
        yield f"It is for the wound #{call.wound}. Failing ends {held}."


def _book_then(telling: Telling) -> Rulebook:
    return state.rulebook(telling.page.history.at(telling.roll.n))


def _rules(telling: Telling) -> str:
    if (book := telling.system.book) is None:
        return telling.call.rules
    return f"{book.name}, as recorded at #{_book_then(telling).setup.since}"


def _settings(telling: Telling) -> dict[str, str]:
    """Those that were not the book's own."""
    if telling.system.book is None:
        return telling.call.settings
    return _book_then(telling).changed_settings


def _of_formulas(telling: Telling, judge: "Judge") -> Iterator[str]:
    from ledger.reports import formulas  # So that other games do not wait for it.

    yield f"The formulas of the rules {_rules(telling)}:"
    yield from formulas.rule(judge)
    if telling.kind.against in ("rivals", "order"):
        yield f"The highest {'contest' if 'contest' in judge.rules.steps else 'total'} comes first."
    elif telling.kind.against == "majority":
        yield group_rule(telling.call)
    for result in (result for result in telling.verdict.results if result.total is not None):
        if (worked := telling.worked(telling.call.attempt(result.character))) is not None:
            values, *why = formulas.workings(judge, worked, result)
            yield f"For {telling.page.name(result.character)}: {values}."
            yield from why


def _odds(telling: Telling) -> Iterator[str]:
    call = telling.call
    if telling.kind.dice != "rules":
        return
    if not telling.version.open:
        yield "Not known while the ruling is sealed."
        return
    amended = when(len(telling.roll.versions) > 1, "As amended, ")
    if telling.kind.uses == "attack":
        aim = "hit"
    else:
        aim = "win" if telling.kind.against == "rivals" or call.opposed else "succeed"
    for who, chance in chances(call).items():
        name = "The group" if who == NOBODY else telling.page.name(who)
        exact = f" ({chance})" if 1 < chance.denominator < 100_000 else ""
        yield f"{amended}{name}'s chance to {aim} was {percent(chance)}{exact}."
    if (judge := formulas_of(call)) and telling.kind.against in ("target", "majority"):
        from ledger.rules.formulas import prospects

        for attempt in call.attempts:
            name = telling.page.name(attempt.character)
            found = prospects.degrees(judge, call, attempt)
            if not isinstance(found, dict):
                yield found.why.worded(advice=False)
            elif found:
                yield f"By degree, for {name}: {by_degree(found)}."


def by_degree(chances: Mapping[str, Fraction]) -> str:
    return ", ".join(f"{name} {percent(chance)}" for name, chance in chances.items())


def _retry(telling: Telling) -> Iterator[str]:
    call = telling.call
    if not telling.kind.locks:
        return
    if not call.task:
        yield "No task was named, so the retry lock did not apply."
    elif spent := [term for each in call.attempts for term in each.terms if term.code == "spent"]:
        tries = listed(reversed(_cited(telling.page, spent[0])))
        yield f"Every try was used, at {tries}, so insisting had to fail."
    elif call.repeatable:
        yield "The task may simply be tried again."
    elif call.settings.get("retry-lock") == "off":
        yield "The retry lock was off."
    else:
        for attempt in call.actors:
            yield f"{telling.page.name(attempt.character)} {_freedom(telling, call, attempt)}"


def _freedom(telling: Telling, call: Called, attempt: Attempt) -> str:
    if attempt.resists:
        return "only resisted, and did not attempt the task."
    for term in attempt.terms:
        last, *change = _cited(telling.page, term) or [""]
        if term.kind == "lock":
            return f"had failed this at {last} and nothing had changed, so insisting had to fail."
        if term.kind == "reopening" and change and not term.code:
            return (
                f"had failed this at {last}. “{term.words}”, {change[0]}, was a meaningful "
                "change, which allowed one more attempt."
            )
        if term.kind == "reopening":
            return f"was free to try: {term.words}, at {last}."
    if telling.version.open:
        return f"had no earlier failure at “{call.task}”, and was free to try."
    before = telling.page.history.at(telling.roll.n - 1)
    task = state.task(before, attempt.character, call.task)
    if task and task.state == "locked":
        return (
            f"had failed this at #{task.last}. Whatever allowed another try is in the "
            "sealed ruling."
        )
    return f"had not failed “{call.task}” in the players' sight. The ruling is sealed."


def _first_version(telling: Telling) -> Iterator[str]:
    roll = telling.roll
    if len(roll.versions) > 1 or roll.overrulings:
        first = Telling.of(telling.page, as_rolled(roll))
        yield f"As first judged: {' / '.join(first.whole())}"
    if voided := telling.page.voided_sources(roll):
        which = listed(f"#{n}" for n in voided)
        yield f"It rests on {which}, since voided. Its outcome stands unless the GM corrects it."


def _afterwards(page: Page, n: int) -> Iterator[str]:
    caused = [
        entry
        for entry in page.entries.values()
        if isinstance(entry.event, HealthChanged) and n in (entry.event.cause, entry.event.hit)
    ]
    for later in sorted([*page.follow_ups.get(n, ()), *caused], key=lambda entry: entry.n):
        if not isinstance(later.event, RollPart):
            lines = happenings.lines(page.at(later.n), later)
            said = lines[0] if isinstance(later.event, Revealed) else " / ".join(lines)
            taken_back = f" (voided by #{page.voids[later.n].n})" if later.n in page.voids else ""
            yield f"#{later.n}, by {later.event.by}: {said}{taken_back}"
