"""Objections, and the GM's last word on them."""

from ledger.commands import voids
from ledger.commands.draft import Draft
from ledger.errors import Refused
from ledger.events import DisputeOpened, DisputeSettled, Outcome, Overruled
from ledger.projections.disputes import disputes
from ledger.reading import names, state, topics
from ledger.requests import Id
from ledger.words import key, listed, phrase, pick

_OUTCOMES: dict[str, Outcome | None] = {"success": "success", "failure": "failure"}


def overrule(
    draft: Draft, which: Id, typed: str, why: str, character: str | None, note: str = ""
) -> int:
    roll, why = state.roll(draft.history, which), phrase(why, "reason")
    call = roll.called
    if call.kind in ("roll", "initiative"):
        raise Refused(f"#{roll.n} has no outcome to overrule. Use `amend` or `void`.")
    if roll.status == "waiting":
        raise Refused(f"#{roll.n} is still waiting for dice. Use `answer` or `void`.")
    cast = list(state.sheets(draft.history, [a.character for a in call.attempts]).values())
    present = listed((who.name for who in cast), "or")
    if call.kind == "contest" and key(typed) == "tie":
        event = Overruled(roll.n, why)
    elif call.kind == "contest":
        found = names.among(typed, cast, f"Name the winner, {present}, or `tie`.", "contestant")
        event = Overruled(roll.n, why, winner=names.only(found, typed).id)
    else:
        outcome = pick(typed, _OUTCOMES | ({"tie": None} if call.opposed else {}), "outcome")
        whose = [] if call.kind == "group" else cast
        if character is not None:
            whose = names.among(character, whose, "Leave out --as.", "outcome of its own for")
        if len(whose) > 1:
            raise Refused(f"Several people rolled. Say whose outcome with --as: {present}.")
        event = Overruled(roll.n, why, whose[0].id if whose else 0, outcome)
    return draft.add(event, secret=roll.hidden, note=note)


def open_dispute(draft: Draft, which: Id, raised_by: str, why: str, note: str) -> int:
    target, _ = state.lead(draft.history, which)
    name = phrase(raised_by, "name")
    # Anyone may object, with a sheet or without. A sealed name must not be given away.
    character = names.named(draft.history.public(), name)
    event = DisputeOpened(target.n, character.name if character else name, phrase(why, "reason"))
    return draft.add(event, secret=target.hidden, note=note)


def settle(
    draft: Draft,
    which: Id,
    why: str,
    void: bool,
    overruling: str | None,
    character: str | None,
    note: str,
) -> int:
    """`which` is the dispute, or the entry that has just one open. `last` is the newest open."""
    if state.is_last(which):
        raised = disputes(draft.history.read(topics.DISPUTES).live).values()
        which = max((it.id for it in raised if it.status == "open"), default=which)
    entry, _ = state.lead(draft.history, which)
    target = entry.event.target if isinstance(entry.event, DisputeOpened) else entry.n
    about, why = draft.history.about([target]), phrase(why, "reason")
    found = [it for it in disputes(about.live).values() if entry.n in (it.id, it.entry)]
    still_open = [it.id for it in found if it.status == "open"]
    if found and not still_open:
        raise Refused(f"Dispute #{found[-1].id} is already settled. Open another if need be.")
    if len(still_open) != 1:
        raise Refused(f"#{entry.n} is not one open dispute. Find its id with `dispute list`.")
    if void and overruling is not None:
        raise Refused("A roll is voided or overruled, not both. Choose one.")
    event = DisputeSettled(
        still_open[0], target, "voided" if void else "overruled" if overruling else "upheld", why
    )
    n = draft.add(event, secret=about.entries[target].hidden, note=note)
    if void and target not in about.voids:
        voids.void(draft, target, why)
    if overruling is not None:
        overrule(draft, target, overruling, why, character)
    return n
