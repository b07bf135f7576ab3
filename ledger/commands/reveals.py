"""Opening what was sealed."""

from collections.abc import Container

from ledger import inputs, topics
from ledger.commands.draft import Draft, decide
from ledger.commands.rolling.calls import introduce
from ledger.errors import Refused, Use
from ledger.events import (
    Amended,
    Called,
    CharacterAdded,
    CircumstanceAdded,
    Counted,
    DiceFell,
    Entry,
    Event,
    HealthChanged,
    Naming,
    NonceDrawn,
    PowerUsed,
    Revealed,
    RulingFixed,
    Turned,
    WordGiven,
    involved,
)
from ledger.projections.rolls import Roll, rolls
from ledger.reading import state
from ledger.reading.consequences import gives_away
from ledger.reading.history import History
from ledger.reading.linked import linked
from ledger.reading.powers import DRAIN, made_with
from ledger.reading.seen import Seen

_ANSWERS = (DiceFell, WordGiven)


@decide.register
def reveal(command: inputs.Reveal, draft: Draft) -> int:
    entry, about = state.lead(draft.history, command.id)
    _check_revealable(draft, entry, about)
    whole = _with_powers(draft.history, _with_effects(draft.history, entry, about))
    opened = [each for each in whole if each.secret]
    if not opened:
        raise Refused("#{n} has nothing to reveal.", "The players can already see it.", n=entry.n)
    introduce(draft, state.sheets(draft.history, involved(opened) - {entry.n}).values())
    return draft.add(Revealed(entry.n, tuple(each.n for each in opened)), note=command.note)


def _check_revealable(draft: Draft, entry: Entry, about: Seen) -> None:
    event, n = entry.event, entry.n
    owners = (event.character,) if isinstance(event, Naming) else event.corrects()
    if isinstance(event, PowerUsed) and event.roll:
        owners = (event.roll,)
    if owners and entry.secret:
        raise Refused(
            "#{n} is as secret as #{owner}.", "Use {reveal}.",
            n=n, owner=owners[0], reveal=Use("reveal", owners[0]),
        )  # fmt: skip
    if isinstance(event, Turned) and entry.secret:
        raise Refused(
            "#{n} is only the GM's copy of the order.", "Show a combatant with {hide} instead.",
            n=n, hide=Use("hide"),
        )  # fmt: skip
    blind = isinstance(event, Called) and event.blind and n not in about.voids
    if blind and state.roll(draft.history, n).waiting():
        raise Refused(
            "#{n} is blind, and still waiting for dice.", "Use {answer} first.",
            n=n, answer=Use("answer", n),
        )  # fmt: skip


def _with_powers(history: History, entries: list[Entry]) -> list[Entry]:
    """The use of a power goes with all its parts, but for what a secret sheet paid."""
    found = {entry.n: entry for entry in entries}
    uses = [entry.n for entry in entries if isinstance(entry.event, PowerUsed)]
    uses += [n for entry in entries for n in made_with(history, entry)]
    for n in uses:
        parts = {
            part.n: part
            for part in history.about([n]).entries.values()
            if part.n == n or (part.event.part_of() == n and _goes_with_it(history, part))
        }
        for part in parts.values():
            whole = _with_effects(history, part, history.about([part.n]), along=parts)
            found |= {entry.n: entry for entry in whole}
    return [found[n] for n in sorted(found)]


def _goes_with_it(history: History, part: Entry) -> bool:
    """An amendment or a drain goes with its roll instead."""
    if isinstance(part.event, Counted):
        return not _is_sealed(history, part.event.giver)
    return not (isinstance(part.event, Amended) or _is_harm(part.event))


def _is_harm(event: Event) -> bool:
    """A wound, or the drain that tells how much it was."""
    if isinstance(event, CircumstanceAdded):
        return bool(event.cause) and event.label.startswith(DRAIN)
    return isinstance(event, HealthChanged)


def _with_effects(
    history: History, entry: Entry, about: Seen, along: Container[int] = ()
) -> list[Entry]:
    """All of it, with its damage. A secret victim's hit points go with their sheet instead.

    A wound gives nothing away of a save that is opened `along` with it.
    """
    if isinstance(entry.event, CharacterAdded):
        found = (
            about.entries | history.read(topics.health(entry.n), topics.counters(entry.n)).entries
        )
        return [found[n] for n in sorted(found)]
    if isinstance(entry.event, PowerUsed):
        return [each for each in about.entries.values() if _follows_up(each, entry.n)]
    if isinstance(entry.event, Called):
        return _whole_roll(history, entry, along)
    return list(about.entries.values())


def _whole_roll(history: History, entry: Entry, along: Container[int]) -> list[Entry]:
    found = linked(history, history, (), [entry.n]).seen.entries
    # Voided rolls too, since a void may be taken back.
    every = rolls(found.values())
    opened = {entry.n, *(n for n, roll in every.items() if roll.called.cause == entry.n)}
    halved = {n for n, roll in every.items() if roll.called.half_for == entry.n and _is_felt(roll)}
    used = {each.event.nonce_entry for each in found.values() if isinstance(each.event, _ANSWERS)}
    for n, each in found.items():
        match event := each.event:
            case HealthChanged() | CircumstanceAdded() if _is_harm(event) and (
                event.cause in opened or event.cause in halved
            ):
                victim, save = event.involves()[0], every[event.cause].called.half_for
                save_is_open = event.cause in halved or save in along
                tells_of_save = not save_is_open and gives_away(every.get(save), victim)
                goes = not (_is_sealed(history, victim) or tells_of_save)
            case NonceDrawn():  # It is opened by its player's word and by nothing else.
                goes = n in used and event.call in opened
            case RulingFixed():
                goes = event.call in opened
            case _:
                goes = not opened.isdisjoint((*event.corrects(), event.caused_by()))
        if goes:
            opened.add(n)
    return [found[n] for n in sorted(opened)]


def _follows_up(entry: Entry, n: int) -> bool:
    return entry.n == n or n in entry.event.corrects()


def _is_sealed(history: History, who: int) -> bool:
    sheet = history.about([who]).entries.get(who)
    return bool(sheet and sheet.secret)


def _is_felt(damage: Roll) -> bool:
    """Whether the players may know what it does."""
    return not damage.secret or damage.called.veiled
