"""One pass over a stretch of the record, which sorts what happened in it."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from ledger import events
from ledger.events import Entry, Turned
from ledger.kinds import kind_of
from ledger.projections.rolls import Roll
from ledger.reading import fights, state
from ledger.reports import happenings, log
from ledger.reports.items import RollItem
from ledger.reports.page import Page, forwards
from ledger.reports.recap import blasts, falls, gains, rolls, turned
from ledger.reports.recap.beats import Beat, Weight
from ledger.reports.recap.blows import Blow, Blows
from ledger.reports.recap.cast import Cast
from ledger.reports.recap.fights import Attack, Fight
from ledger.words import key, when

_RULES = (events.RulesAdopted, events.RuleNoted, events.ConditionDefined, events.SettingsChanged)
_COMINGS = (
    events.CharacterAdded,
    events.CharacterRetired,
    events.CharacterRenamed,
    events.SideTaken,
)
_OF_HEALTH = (events.HealthChanged, events.Looked, events.ConditionAdded)
_MOST_CHANGES = 4


@dataclass
class Evening:
    """A session, or the time between two."""

    cast: Cast
    stretch: range
    beats: list[Beat] = field(default_factory=list)
    fights: list[Fight] = field(default_factory=list)
    blows: Blows = field(default_factory=Blows)
    tries: dict[str, list[tuple[RollItem, Beat]]] = field(default_factory=dict)
    """By the key of each task."""
    turns: list[turned.Turn] = field(default_factory=list)
    counts: list[gains.Move] = field(default_factory=list)
    """Each gain, gift and spending of treasure, whoever's it was."""
    levels: dict[int, tuple[object, int]] = field(default_factory=dict)
    """For each of the party, the last level that they were given, and by which entry."""
    rules: list[Beat] = field(default_factory=list)
    met: dict[int, None] = field(default_factory=dict)
    """Everyone who rolled, or to whom something happened."""
    hurt: dict[int, None] = field(default_factory=dict)
    unfinished: Turned | None = None
    """A fight from before, until it is taken up. It may only be that nobody said it was over."""

    @classmethod
    def of(cls, cast: Cast, first: int, last: int) -> "Evening":
        evening = cls(cast, range(first, last + 1))
        evening.unfinished = fights.fight(cast.history.at(first - 1)) if first > 1 else None
        for page in forwards(cast.history, first, last) if first <= last else ():
            marked = replace(page, names={who: cast.name(who) for who in page.names}, renames=[])
            for entry in page.heads:
                # Even if it is voided, since a later one may have taken its place.
                if isinstance(entry.event, _OF_HEALTH):
                    evening.hurt[entry.event.character] = None
                if entry.n not in page.voids:
                    evening._hear(marked, entry)
        return evening

    @property
    def _fight(self) -> Fight | None:
        return self.fights[-1] if self.fights and not self.fights[-1].over else None

    def _hear(self, page: Page, entry: Entry) -> None:
        event = entry.event
        if isinstance(
            event, events.Called | events.PowerUsed | events.Counted | events.HealthChanged
        ):
            self.met |= dict.fromkeys(filter(self.cast.get, event.involves()))
        match event:
            case events.Called():
                self._roll(page, entry, page.rolls[entry.n])
            case events.RollImported() if event.session:
                self._tell(page, entry)
            case Turned():
                self._turn(entry, event)
            case events.Noted() if not event.about and not page.withdrawn(entry):
                first, *rest = event.text.splitlines() or [""]
                aside = (
                    f"(To {page.name(event.to)}) " if event.to else when(entry.secret, "(Secret) ")
                )
                self.beats.append(
                    Beat(aside + first, entry.n, list(filter(None, rest)), prose=True)
                )
            case events.PowerUsed():
                self._power(page, entry, event)
            case events.Counted() if not event.power and gains.is_treasure(self.cast, event):
                self.counts.append(gains.Move(entry.n, event, entry.secret))
            case events.SheetChanged() if self.cast.is_played(event.character):
                for line in (line for line in event.traits if line.kind == "level"):
                    self.levels[event.character] = line.value, entry.n
            case _:
                self._other(page, entry)

    def _other(self, page: Page, entry: Entry) -> None:
        event = entry.event
        if isinstance(event, events.HealthChanged):
            self._blow(self.blows.hear_wound(page, entry.n, event))
        elif isinstance(event, _RULES):
            first, *changes = happenings.lines(page, entry)
            more = when(changes[_MOST_CHANGES:], f"; and {len(changes) - _MOST_CHANGES} more")
            said = when(changes, f" ({'; '.join(map(str.strip, changes[:_MOST_CHANGES]))}{more})")
            self.rules.append(Beat(" ".join(first.split()) + said, entry.n))
        elif isinstance(event, _COMINGS):
            who = entry.n if isinstance(event, events.CharacterAdded) else event.character
            if self.cast.is_played(who) or isinstance(
                event, events.SideTaken | events.CharacterRenamed
            ):
                text = _coming(event, self.cast.name(who)) + when(entry.secret, " (secret)")
                joins = isinstance(event, events.CharacterAdded)
                self.beats.append(Beat(text, entry.n, weight=Weight.TASK, is_a_joining=joins))

    def _turn(self, entry: Entry, turn: Turned) -> None:
        if turn.over:
            self.unfinished = None
        self._resume(entry.n)
        if turn.over and (fight := self._fight):
            fight.over, fight.last = True, entry.n
        elif not turn.over and (fight := self._fight or self._begin(entry.n, turn)):
            fight.turn(entry.n, turn)
            fight.secret &= entry.secret
            self.met |= dict.fromkeys(filter(self.cast.get, turn.order))

    def _resume(self, n: int) -> None:
        if self.unfinished:
            self._begin(n, self.unfinished, resumed=True)
            self.unfinished = None

    def _begin(self, n: int, turn: Turned, resumed: bool = False) -> Fight | None:
        """A fight whose initiative is voided never was."""
        if not (initiative := state.standing_rolls(self.cast.history, turn.rolls[:1])):
            return None
        self.fights.append(Fight(self.cast, self.blows, n, self.stretch[-1], resumed))
        self.fights[-1].turn(n, turn)
        self.fights[-1].secret = initiative[0].secret
        return self.fights[-1]

    def _power(self, page: Page, entry: Entry, used: events.PowerUsed) -> None:
        self.blows.hear_power(used)
        others = [who for who in used.targets if who != used.character]
        if not self._fight:
            text = f"{page.name(used.character)} used {used.name}"
            text += when(others, f" on {self.cast.crowd(used.targets)}") + when(
                entry.secret, " (secret)"
            )
            self.beats.append(Beat(text, entry.n, weight=Weight.REMARKED))
        # What a foe does only to itself, such as to regenerate, is upkeep.
        elif all(turn.use != entry.n for turn in self.turns) and (
            others or not self.cast.is_foe(used.character, entry.n)
        ):
            self._fight.powers[entry.n] = used.character, used.name

    def _roll(self, page: Page, entry: Entry, roll: Roll) -> None:
        if roll.status not in ("decided", "tied"):
            return
        if (kind := kind_of(roll.called)).uses == "attack":
            self._resume(entry.n)
        fight = self._fight
        self.turns += turned.of(page, self.cast, roll)
        self._blow(self.blows.hear_roll(page, roll))
        if fight and (kind.moves == "healing" or kind.uses == "attack"):
            fight.powers.pop(roll.called.power, None)
        if fight and kind.uses == "attack":
            fight.attacks.append(Attack.of(roll, page.dealt.get(roll.n)))
        elif fight and kind.uses == "life":
            for who in (attempt.character for attempt in roll.called.attempts):
                fight.death_saves.setdefault(who, []).append(roll.outcome(who) or "sealed")
        elif not (kind.moves == "damage" and (roll.called.cause or len(roll.called.victims) > 1)):
            self._tell(page, entry)

    def _blow(self, blow: Blow | None) -> None:
        if blow is None or blow.heals:
            return
        if self._fight:
            self._fight.damage.append(blow)
        elif len(blow.victims) > 1:
            text = blasts.line(self.cast, self.blows, [blow], self.stretch[-1])
            self.beats.append(Beat(text, blow.n, weight=Weight.NOTABLE))

    def _tell(self, page: Page, entry: Entry) -> None:
        item = log.item(page, entry)
        if isinstance(item, RollItem) and (beat := rolls.beat(item, bool(self._fight))):
            if item.task:
                self.tries.setdefault(key(item.task), []).append((item, beat))
            else:
                self.beats.append(beat)

    def _round_at(self, n: int) -> int | None:
        return next(filter(None, (fight.round_at(n) for fight in self.fights)), None)

    def fates(self) -> list[Beat]:
        """The party's deaths, and then its falls."""
        party = filter(self.cast.is_played, self.hurt)
        found = (
            falls.of(who, self.cast, self.blows, self.stretch, self._round_at) for who in party
        )
        return [beat for beat, _ in sorted(filter(None, found), key=lambda fate: not fate[1])]

    def last_blows(self) -> list[Beat]:
        return list(filter(None, (fight.last_blow() for fight in self.fights)))

    def gains(self) -> list[Beat]:
        """Those that touched the party."""
        ours = [
            move
            for move in self.counts
            if any(who and not self.cast.is_foe(who, move.n) for who in move.event.involves())
        ]
        return [*gains.told(self.cast, ours), *gains.levels(self.cast, self.levels)]

    def what_mattered(self) -> list[Beat]:
        powers = turned.told(self.cast, self.turns)
        return [*self.fates(), *self.last_blows(), *powers, *self.gains(), *self.rules]

    def story(self) -> list[Beat]:
        """All of it, in order."""
        tasks = (rolls.merged([beat for _, beat in tries]) for tries in self.tries.values())
        fought = (fight.beat() for fight in self.fights)
        return sorted(
            [*self.beats, *tasks, *fought, *self._others_fates()], key=lambda beat: beat.id or 0
        )

    def _others_fates(self) -> Iterator[Beat]:
        """What befell NPCs outside any fight."""
        alike: dict[tuple[int, str], list[int]] = {}
        for who in (who for who in self.hurt if not self.cast.is_played(who)):
            for _, now in self.cast.vitals.changes(who, self.stretch[0], self.stretch[-1]):
                if now.is_out and not self._round_at(now.place):
                    blow = self.blows.behind(who, now)
                    how = "died" if now.look == "dead" else "went down"
                    how += f", by {blow.name(self.cast)}" if blow else ""
                    alike.setdefault((blow.n if blow else now.entry.event.cmd, how), []).append(who)
        for (n, how), cast in alike.items():
            yield Beat(f"{self.cast.crowd(cast)} {how}", n)


def _coming(event: events.Event, name: str) -> str:
    match event:
        case events.CharacterRenamed():
            return f"{name} took the name {event.name}, and was {event.was} until then"
        case events.SideTaken():
            return f"{name} {'became' if event.ally else 'ceased to be'} an ally"
        case events.CharacterRetired():
            return f"{name} retired"
    return f"{name} joined the party"
