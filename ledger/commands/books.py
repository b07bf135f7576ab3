"""Adopting a rulebook, and adding a condition or a house rule to it."""

from collections.abc import Iterable

from ledger import events, inputs, rules, topics
from ledger.commands.characters import public_sheet, write_changes
from ledger.commands.draft import Draft, decide
from ledger.commands.orphans import check_none
from ledger.errors import Advice, Field, Refused
from ledger.events import Book, RulesAdopted
from ledger.projections.characters import Line
from ledger.projections.setup import Setup
from ledger.reading import state
from ledger.rules import books, phrases
from ledger.rules.rulebook import Rulebook
from ledger.rules.sections import checked_name
from ledger.rules.system import RuleSystem
from ledger.words import key, listed, phrase, pick_word, within

ADVICE = Advice("Use {names}, or a file.", names=", ".join(books.SHIPPED))


def read(shipped: str, text: str | None) -> Book:
    """All of it is checked, so that nothing in it is first refused mid-scene."""
    if text is None:
        text = books.shipped_text(pick_word(shipped, books.SHIPPED, "rulebook", ADVICE))
    # Text that is copied from a web page may have spaces that TOML does not know.
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\xa0", " ")
    book = books.book_of(text)
    Rulebook(Setup(), rules.of_book(book)).check_conditions()
    return book


@decide.register
def adopt(command: inputs.AdoptRules, draft: Draft) -> int:
    book, before = read(command.rules, command.text), state.rulebook(draft.history)
    system, own = rules.of_book(book), before.setup

    def replaced(table: str, names: Iterable[str]) -> list[str]:
        """What the new book's own text speaks of is as it says."""
        named = books.named_in(book, table)
        return [name for name in names if key(name) in named]

    offered = Rulebook(own, system).choices
    lost = [name for name, value in own.settings.items() if value not in offered.get(name, ())]
    unable = [name for name, skill in own.skills.items() if skill.ability not in system.abilities]
    event = RulesAdopted(
        book,
        tuple(dict.fromkeys(replaced("settings", own.settings) + lost)),
        tuple(dict.fromkeys(replaced("skills", own.skills) + unable)),
        tuple(replaced("conditions", own.conditions)),
    )
    in_force = own.book.texts if own.book else (books.shipped_text(own.rules),)
    if in_force == book.texts and event == RulesAdopted(book):
        raise Refused("Those are the rules already.")
    n = draft.add(event, note=command.note)
    _carry_scores_over(draft, before.system, system)
    return n


def _carry_scores_over(draft: Draft, old: RuleSystem, new: RuleSystem) -> None:
    """A d20 sheet is written out with 10s that nobody gave. Another game has no use for them."""
    if (old.scores, old.abilities.keys()) == (new.scores, new.abilities.keys()):
        return
    other_scale = old.scores.default != new.scores.default and bool(old.formulas or new.formulas)
    doubtful = []
    for who in state.sheets(draft.history, state.roster(draft.history)).values():
        if who.retired:
            continue
        shown = who if who.secret else public_sheet(draft, who)
        scores = who.names("score")
        unused: list[Line] = [
            ("score", name)
            for name in scores
            if old.scores.written
            and (other_scale or name not in new.abilities)
            and who.number("score", name) == shown.number("score", name) == old.scores.default
        ]
        write_changes(draft, who, {}, unused, secret=False, note="")
        if other_scale and len(unused) < len(scores):
            doubtful.append(who.name)
    if doubtful:
        draft.warn(
            f"Scores keep their numbers, but the usual one is now {new.scores.default} and not "
            f"{old.scores.default}. Look over the sheets of {listed(doubtful)}."
        )


def check_sheets_fit(draft: Draft) -> None:
    """After any change of the rules, even by a void, and after anything is brought back."""
    changed = topics.CAMPAIGN in draft.touched and draft.cmd > 1
    if not (changed or draft.corrects):
        return
    now = state.rulebook(draft.history)
    before = state.rulebook(draft.before)
    if (before.system, before.setup.conditions) != (now.system, now.setup.conditions):
        check_none(draft.history, before, now)
    elif draft.corrects and now.setup.since > 1:  # What is back may date from other rules.
        touched = topics.numbers(topics.CHARACTERS, draft.touched)
        if cast := touched | topics.numbers(topics.CIRCUMSTANCES, draft.touched):
            check_none(draft.history, now, now, cast)


@decide.register
def note_rule(command: inputs.NoteRule, draft: Draft) -> int:
    return draft.add(events.RuleNoted(phrase(command.text, "house rule")))


@decide.register
def define_condition(command: inputs.DefineCondition, draft: Draft) -> int:
    book, typed = state.rulebook(draft.history), checked_name(command.name.strip()).lower()
    name = next((name for name in book.conditions if key(name) == key(typed)), typed)
    if name in book.conditions:
        draft.warn(f"This takes the place of {name}, for later rolls.")
    effects = phrases.effects(command.effect, book) if command.effect.strip() else ()
    levels = within(command.levels, 0, books.MAX_LEVELS, Field("levels"))
    event = events.ConditionDefined(name, effects, levels)
    phrases.check_size(
        Rulebook(Setup(conditions={name: event}), book.system).condition(name, levels)
    )
    return draft.add(event, note=command.note)
