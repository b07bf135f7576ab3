"""Objections, and the GM's last word on them."""

from ledger import inputs
from ledger.commands import voids
from ledger.commands.draft import Draft, decide
from ledger.errors import Field, Omit, Refused
from ledger.events import DisputeOpened, DisputeSettled, Outcome, Overruled
from ledger.kinds import kind_of
from ledger.projections.disputes import disputes
from ledger.reading import names, state, topics
from ledger.words import MAX_BONUS, key, listed, phrase, pick, within

_OUTCOMES: dict[str, Outcome | None] = {"success": "success", "failure": "failure"}


@decide.register
def overrule(command: inputs.Overrule, draft: Draft) -> int:
    roll, why = state.roll(draft.history, command.id), phrase(command.why, "reason")
    call, typed, against = roll.called, command.outcome, kind_of(roll.called).against
    if against in ("nothing", "order") and not kind_of(call).moves:
        raise Refused(f"#{roll.n} has no outcome to overrule. Use `amend` or `void`.")
    if roll.status == "waiting":
        raise Refused(f"#{roll.n} is still waiting for dice. Use `answer` or `void`.")
    if kind_of(call).moves:
        if not typed.strip().isdecimal():
            raise Refused(f"#{roll.n} is an amount. Overrule it with a number.")
        total = within(int(typed.strip()[:9]), 0, MAX_BONUS, "A total")
        return draft.add(Overruled(roll.n, why, total=total), secret=roll.secret, note=command.note)
    cast = list(state.sheets(draft.history, [a.character for a in call.attempts]).values())
    if not cast:
        raise Refused(f"Whoever made #{roll.n} has been voided. Use `void {roll.n}`.")
    present = listed((who.name for who in cast), "or")
    if against == "rivals" and key(typed) == "tie":
        event = Overruled(roll.n, why)
    elif against == "rivals":
        found = names.among(typed, cast, f"Name the winner, {present}, or `tie`.", "contestant")
        event = Overruled(roll.n, why, winner=names.only(found, typed).id)
    else:
        words = {kind_of(call).word(word): it for word, it in _OUTCOMES.items()}
        outcome = pick(
            typed, _OUTCOMES | words | ({"tie": None} if call.opposed else {}), "outcome"
        )
        whose = [] if against == "majority" else cast
        if command.character is not None and not whose:
            raise Refused("A group has one outcome.", "Leave out {who}.", who=Omit("character"))
        if command.character is not None:
            whose = names.among(command.character, whose, f"Name {present}.", "one here called")
        if len(whose) > 1:
            raise Refused(
                "Several people rolled.", "Say whose outcome with {who}: {present}.",
                who=Field("character"), present=present,
            )  # fmt: skip
        event = Overruled(roll.n, why, whose[0].id if whose else 0, outcome)
    return draft.add(event, secret=roll.concealed, note=command.note)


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
    """The id is the dispute, or the entry that has just one open. `last` is the newest open."""
    which, void, overruling = command.id, command.void, command.overrule
    if state.is_last(which):
        raised = disputes(draft.history.read(topics.DISPUTES).live).values()
        which = max((it.id for it in raised if it.status == "open"), default=which)
    entry, _ = state.lead(draft.history, which)
    target = entry.event.target if isinstance(entry.event, DisputeOpened) else entry.n
    about, why = draft.history.about([target]), phrase(command.why, "reason")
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
    n = draft.add(event, secret=about.entries[target].secret, note=command.note)
    if void and target not in about.voids:
        voids.void(inputs.Void(target, why), draft)
    if overruling is not None:
        overrule(inputs.Overrule(target, overruling, why, command.character), draft)
    return n
