"""Keeping hit points in step with the rolls that change them."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from ledger import topics
from ledger.commands import striking
from ledger.commands.draft import Draft
from ledger.commands.effects import conditions
from ledger.commands.rolling import recording
from ledger.events import ConditionAdded, Ended, HealthChanged, Voided, of_kinds
from ledger.kinds import kind_of
from ledger.projections.characters import Character
from ledger.projections.rolls import Roll
from ledger.reading import consequences, fights, state
from ledger.reading.linked import Linked


def reconcile(draft: Draft, linked: Linked) -> None:
    for roll in linked.rolls.values():
        if kind_of(roll.called).changes_health:
            deal(draft, linked, roll)


def deal(draft: Draft, linked: Linked, roll: Roll, unnamed: Iterable[int] = ()) -> None:
    """Leave each victim who is not spared with one wound, and the right one."""
    stale, spared = linked.standing_wounds(roll), linked.spared(roll)
    first = {wound.character: n for n, wound in reversed(linked.wounds(roll).items())}
    victims = consequences.victims(linked, roll, unnamed)
    fresh: list[tuple[HealthChanged, bool]] = []
    used: set[int] = set()
    for victim in victims.values():
        if victim.id in spared or not (due := consequences.due(linked, roll, victim)):
            continue
        secret = _is_secret(draft, linked, roll, victim)
        right = (
            n
            for n, wound in stale.items()
            if _same(wound, due) and (secret or not linked.seen.entries[n].secret)
        )
        if kept := next(right, None):
            del stale[kept]
            continue
        fresh.append((replace(due, place=first.get(victim.id, 0)), secret))
        _warn(draft, linked, roll, victim, secret)
        if _may_use_up(draft, victim, due):
            used |= consequences.taken(linked, roll, victim).sources
    striking.follow(
        draft, [linked.seen.entries[n] for n in stale], f"#{roll.n} is worked out again"
    )
    draft.add_all(fresh)
    if used:
        recording.use_up(draft, used, state.in_force(draft.history, victims), roll.n)


def _may_use_up(draft: Draft, victim: Character, wound: HealthChanged) -> bool:
    """Whether they have a defence that is good for one wound."""
    in_force = state.in_force(draft.history, [victim.id]).values()
    return wound.change == "damage" and any(circumstance.once for circumstance in in_force)


def _same(wound: HealthChanged, due: HealthChanged) -> bool:
    if due.ruled and wound.rules and not wound.ruled:
        return False  # The players could no longer work it out, even if it comes to as much.
    return wound.does == due.does


def _is_secret(draft: Draft, linked: Linked, roll: Roll, victim: Character) -> bool:
    earlier = (n for n, wound in linked.wounds(roll).items() if wound.character == victim.id)
    if any(not linked.seen.entries[n].secret for n in earlier):
        return False  # The players have seen the wound that this one replaces.
    if roll.secret and not roll.called.veiled:
        return True
    if consequences.gives_away(linked.rolls.get(roll.called.half_for), victim.id):
        return True
    # They may have been revealed since the roll.
    return victim.secret and (
        roll.n >= draft.cmd or draft.history.about([victim.id]).entries[victim.id].secret
    )


def _warn(draft: Draft, linked: Linked, roll: Roll, victim: Character, secret: bool) -> None:
    if roll.n >= draft.cmd and fights.health(draft.history, victim).maximum is None:
        draft.warn(
            f"{victim.name} has no hit points on the sheet. It is recorded, and will count once "
            "they do."
        )
    save = roll.called.half_for
    if not victim.secret and consequences.gives_away(linked.rolls.get(save), victim.id):
        draft.warn(
            f"What {victim.name} takes would give #{save} away, so it is secret until that is "
            "revealed."
        )
    elif secret and not victim.secret:
        draft.warn(
            f"The players still see {victim.name}'s hit points from before this.",
            "Use `reveal` on the change itself to show them that alone.",
        )


def wear(draft: Draft, linked: Linked) -> None:
    """The conditions that death saves bring."""
    for save in (roll for roll in linked.rolls.values() if kind_of(roll.called).uses == "life"):
        tolls = consequences.tolls(save)
        for who in state.sheets(draft.history, save.called.involves()).values():
            _wear(draft, linked, save, who, tolls[who.id].conditions if who.id in tolls else ())


def _wear(draft: Draft, linked: Linked, save: Roll, who: Character, toll: Sequence[str]) -> None:
    spent = _inspiration_spent(save)
    brought = [
        entry
        for entry in linked.caused_by(save, voided_too=True)
        if isinstance(entry.event, ConditionAdded | Ended) and entry.event.character == who.id
        if spent.isdisjoint(entry.event.corrects())
    ]
    due = bool(toll) and fights.Course.of(draft.history, who).look_before(save.n) == "dying"
    if due and any(entry.n not in linked.seen.voids for entry in brought):
        return
    drafted = draft.next
    striking.follow_suit(draft, linked.seen, brought, due, f"#{save.n} is worked out again")
    if due and draft.next == drafted:  # There was nothing to bring back.
        for name in toll:
            worn = ConditionAdded(who.id, name, cause=save.n)
            conditions.inflict(draft, who, worn, save.secret or who.secret)


def _inspiration_spent(save: Roll) -> set[int]:
    """It stays spent however the save goes."""
    terms = (term for attempt in save.call().attempts for term in attempt.terms)
    return {n for term in terms if term.kind in ("inspiration", "second-try") for n in term.sources}


def warn_of_massive_damage(draft: Draft) -> None:
    """Where the rules leave it to the GM."""
    if state.rulebook(draft.history).settings.get("massive-damage") != "gm":
        return
    for who in state.sheets(draft.history, topics.numbers(topics.HEALTH, draft.touched)).values():
        health = fights.health(draft.history, who)
        if not who.npc and health.look != "dead" and any(n >= draft.cmd for n in health.massive):
            draft.warn(
                f"That is massive damage: it goes past 0 by all of {who.name}'s {health.maximum} "
                "hit points. Whether it kills outright is your word.",
                f"If it does, `health {who.name} dead`.",
            )


def warn_of_levels(draft: Draft) -> None:
    """A level that was set since is the GM's to take back, since it need not have been added."""
    voided = [n for entry in of_kinds(draft.entries, Voided) for n in entry.event.corrects()]
    if not (voided and topics.numbers(topics.CHARACTERS, draft.touched)):
        return
    for entry in draft.history.fetch(voided):
        if isinstance(given := entry.event, ConditionAdded) and given.cause and given.level:
            _warn_if_changed_since(draft, entry.n, given)


def _warn_if_changed_since(draft: Draft, given_at: int, given: ConditionAdded) -> None:
    for who in state.sheets(draft.history, [given.character]).values():
        for n, held in who.conditions.items():
            if n > given_at and held.name == given.name:
                draft.warn(
                    f"#{given.cause} no longer gives {who.name} a level of {held.name}, "
                    f"but that has changed since, and stays at {held.level}.",
                    "See `condition end`.",
                )
