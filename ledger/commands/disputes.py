"""Objections, and the GM's last word on them."""

from collections.abc import Sequence

from ledger import inputs, topics
from ledger.commands import striking, voids
from ledger.commands.deeds import is_automatic
from ledger.commands.draft import Draft, decide
from ledger.commands.rolling.amendments import still_waiting
from ledger.errors import Advice, Field, Omit, Refused, Use, uses
from ledger.events import (
    NOBODY,
    Amended,
    CharacterAdded,
    Decision,
    DisputeOpened,
    DisputeSettled,
    Ended,
    Entry,
    HealthChanged,
    OfARoll,
    Outcome,
    Overruled,
    SheetChanged,
    Voided,
    of_kinds,
)
from ledger.kinds import kind_of
from ledger.projections.characters import Character
from ledger.projections.disputes import Dispute, disputes
from ledger.projections.rolls import Roll
from ledger.reading import names, state
from ledger.reading.history import History
from ledger.requests import Id
from ledger.rules.judgement import formulas_of
from ledger.words import MAX_BONUS, key, listed, phrase, pick, whole_number, within

_OUTCOMES: dict[str, Outcome | None] = {"success": "success", "failure": "failure"}
_NO_CHANGE = (Voided, DisputeOpened, DisputeSettled)


@decide.register
def overrule(command: inputs.Overrule, draft: Draft) -> int:
    roll, why = state.roll(draft.history, command.id), phrase(command.why, "reason")
    kind, n = kind_of(roll.called), roll.n
    if kind.against in ("nothing", "order") and not kind.moves:
        raise Refused(
            "#{n} has no outcome to overrule.", "Use {amend} or {void}.",
            n=n, amend=Use("amend", n), void=Use("void", n),
        )  # fmt: skip
    if roll.status == "waiting":
        raise still_waiting(roll)
    if kind.moves:
        event = Overruled(n, why, total=_total(roll, command.outcome))
    elif kind.against == "rivals":
        event = Overruled(
            n, why, winner=_winner(state.rollers(draft.history, roll), command.outcome)
        )
    else:
        outcome, degree = _outcome(roll, command.outcome)
        event = Overruled(n, why, _whose(draft, roll, command.character), outcome, degree=degree)
    return draft.add(event, secret=roll.results_secret, note=command.note)


def _total(roll: Roll, typed: str) -> int:
    if (total := whole_number(typed)) is None:
        raise Refused("#{n} is an amount.", "Overrule it with a number.", n=roll.n)
    return within(total, 0, MAX_BONUS, "A total")


def _winner(cast: Sequence[Character], typed: str) -> int | None:
    if key(typed) == "tie":
        return None
    advice = Advice("Name the winner, {cast}, or say 'tie'.", cast=_either(cast))
    return names.only(names.among(typed, cast, advice, "contestant"), typed).id


def _outcome(roll: Roll, typed: str) -> tuple[Outcome | None, str]:
    """With its degree, if that is what was typed."""
    kind, formulas = kind_of(roll.called), formulas_of(roll.called)
    words = _OUTCOMES | {kind.word(word): outcome for word, outcome in _OUTCOMES.items()}
    choices = {word: (outcome, "") for word, outcome in words.items()}
    if roll.called.opposed:
        choices["tie"] = None, ""
    if formulas and kind.against == "target":
        choices |= {each.name: (each.outcome, each.name) for each in formulas.rules.degrees.each}
    return pick(typed, choices, "outcome")


def _whose(draft: Draft, roll: Roll, typed: str | None) -> int:
    cast = state.rollers(draft.history, roll)
    if kind_of(roll.called).against == "majority":
        if typed is not None:
            raise Refused("A group has one outcome.", "Leave out {who}.", who=Omit("character"))
        return NOBODY
    advice = Advice("Name {cast}.", cast=_either(cast))
    meant = cast if typed is None else names.among(typed, cast, advice, "one here called")
    if len(meant) > 1:
        raise Refused(
            "Several people rolled.", "Say whose outcome with {who}: {cast}.",
            who=Field("character"), cast=_either(cast),
        )  # fmt: skip
    return meant[0].id


def _either(cast: Sequence[Character]) -> str:
    return listed((who.name for who in cast), "or")


@decide.register
def open_dispute(command: inputs.OpenDispute, draft: Draft) -> int:
    target, _ = state.lead(draft.history, command.id)
    name, why = phrase(command.raised_by, "name"), phrase(command.why, "reason")
    # Anyone may object, with a sheet or without. A secret name must not be given away.
    character = names.named(draft.history.public(), name)
    event = DisputeOpened(target.n, character.name if character else name, why)
    return draft.add(event, secret=target.secret, note=command.note)


@decide.register
def settle(command: inputs.SettleDispute, draft: Draft) -> int:
    dispute, why = _open(draft.history, command.id), phrase(command.why, "reason")
    target, decision = dispute.entry, _decision(command)
    changed = _changed_since(draft.history, dispute)
    if decision == "corrected" and not changed:
        raise Refused(
            "Nothing about #{n} has changed since it was disputed.",
            "Correct it first, as with {amend}, or settle that it stands.",
            n=target, amend=Use("amend", _source(draft.history, dispute)),
        )  # fmt: skip
    if decision == "upheld" and changed:
        draft.warn(f"#{target} has changed since it was disputed. It stands as it now is.")
    about = draft.history.about([target])
    event = DisputeSettled(dispute.id, target, decision, why)
    n = draft.add(event, secret=about.entries[target].secret, note=command.note)
    if command.void and (standing := _in_its_place(draft.history, target)):
        voids.void(inputs.Void(standing, why), draft)
    if command.overrule is not None:
        overrule(inputs.Overrule(target, command.overrule, why, command.character), draft)
    return n


def _open(history: History, which: Id) -> Dispute:
    """The id is the dispute, or the entry that has just one open. `last` is the newest open."""
    if state.is_last(which):
        raised = disputes(history.read(topics.DISPUTES).live).values()
        unsettled = [dispute.id for dispute in raised if dispute.status == "open"]
        if not unsettled:
            raise Refused("No dispute is open.", "See {disputes}.", **uses("disputes"))
        which = unsettled[-1]
    entry, _ = state.lead(history, which)
    target = entry.event.target if isinstance(entry.event, DisputeOpened) else entry.n
    about = disputes(history.about([target]).live).values()
    found = [dispute for dispute in about if entry.n in (dispute.id, dispute.entry)]
    still_open = [dispute for dispute in found if dispute.status == "open"]
    if found and not still_open:
        raise Refused(
            "Dispute #{n} is already settled.", "Open another if need be.", n=found[-1].id
        )
    if len(still_open) != 1:
        raise Refused(
            "#{n} is not one open dispute.", "Find it in {disputes}.", n=entry.n, **uses("disputes")
        )
    return still_open[0]


def _decision(command: inputs.SettleDispute) -> Decision:
    given: dict[Decision, bool] = {
        "voided": command.void,
        "overruled": command.overrule is not None,
        "corrected": command.corrected,
    }
    decisions = [decision for decision, chosen in given.items() if chosen]
    if len(decisions) > 1:
        raise Refused(
            "A roll is {both}, not both.", "Choose one.", both=listed(decisions[:2], "or")
        )
    return decisions[0] if decisions else "upheld"


def reconcile(draft: Draft) -> None:
    """A dispute is open again once the correction that settled it is taken back."""
    if not draft.corrects:
        return
    history, seen = draft.history, draft.history.read(topics.DISPUTES)
    raised = disputes(seen.live)
    latest = {
        entry.event.dispute: (entry, entry.event.decision)
        for entry in seen.entries.values()
        if isinstance(entry.event, DisputeSettled) and entry.event.dispute in raised
        if entry.n not in seen.voids or is_automatic(seen.voids[entry.n])
    }
    for n, (settlement, decision) in latest.items():
        dispute = raised[n]
        if decision == "upheld" or settlement.n >= draft.cmd:
            continue
        if topics.about(_source(history, dispute)) in draft.touched:
            holds = _holds(history, dispute, settlement, decision)
            why = f"what settled #{n} {'counts again' if holds else 'was taken back'}"
            striking.follow_suit(draft, seen, [settlement], holds, why)


def _holds(history: History, dispute: Dispute, settlement: Entry, decision: Decision) -> bool:
    if decision == "corrected":
        return _changed_since(history, dispute)
    if decision == "voided":
        return not _in_its_place(history, dispute.entry)
    overrulings = of_kinds(history.about([_roll_of(history, dispute.entry)]).live, Overruled)
    return any(entry.n > settlement.n for entry in overrulings)


def _in_its_place(history: History, n: int) -> int | None:
    """The entry itself while it counts, or else the wound that has replaced it."""
    about = history.about([n])
    if n not in about.voids:
        return n
    later = striking.successor(history, about.entries[n]).n
    return None if later == n else later


def _roll_of(history: History, n: int) -> int:
    (entry,) = history.fetch([n])
    return entry.event.call if isinstance(entry.event, OfARoll) else n


def _source(history: History, dispute: Dispute) -> int:
    """What must change to answer it. For a wound, that is its roll."""
    (disputed,) = (entry.event for entry in history.fetch([dispute.entry]))
    if isinstance(disputed, HealthChanged) and disputed.cause:
        return disputed.cause
    return dispute.entry


def _changed_since(history: History, dispute: Dispute) -> bool:
    return _standing(history.at(dispute.id), dispute) != _standing(history, dispute)


def _standing(history: History, dispute: Dispute) -> set[object]:
    """What counts of the disputed entry. A correction that was taken back leaves no trace here."""
    seen = history.about([dispute.entry, _source(history, dispute)])
    live, disputed = seen.live, seen.entries[dispute.entry].event
    if isinstance(disputed, CharacterAdded | SheetChanged):
        who = disputed.character if isinstance(disputed, SheetChanged) else dispute.entry
        sheet = history.read(topics.character(who)).live
        live += [entry for entry in sheet if isinstance(entry.event, SheetChanged)]
    found: set[object] = set()
    for entry in live:
        match event := entry.event:
            case HealthChanged() if event.cause < dispute.id:
                found.add((event.cause, event.character, event.change, event.amount))
            case Amended() | Overruled() | Ended() | SheetChanged():
                found.add(entry.n)
            case _ if entry.n < dispute.id and not isinstance(event, _NO_CHANGE):
                found.add(entry.n)
    return found
