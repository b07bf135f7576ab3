"""One pass over a stretch of the record, which sorts what happened in it."""

from dataclasses import replace

from ledger import events
from ledger.events import CharacterAdded, Entry
from ledger.kinds import kind_of
from ledger.projections.rolls import Roll
from ledger.reports import happenings, log
from ledger.reports.items import RollItem
from ledger.reports.page import Page, forwards
from ledger.reports.recap import beats, blasts, gains, hindsight, rolls, turned
from ledger.reports.recap.beats import Beat, Weight, secretly
from ledger.reports.recap.blows import Blow, Blows
from ledger.reports.recap.cast import Cast
from ledger.reports.recap.falls import Falls
from ledger.reports.recap.fight_lines import FightLines
from ledger.reports.recap.fights import Attack, Fights
from ledger.words import key, listed, when

_DEEDS = (events.Called, events.PowerUsed, events.Counted, events.HealthChanged)
_OF_HEALTH = (events.HealthChanged, events.Looked, events.ConditionAdded)
_RULES = (events.RulesAdopted, events.RuleNoted, events.ConditionDefined, events.SettingsChanged)
_MOST_CHANGES = 4


class Evening:
    """A session, or the time between two."""

    def __init__(self, cast: Cast, stretch: range) -> None:
        self._cast, self._stretch = cast, stretch
        self._fights, self._blows = Fights(cast, stretch), Blows()
        self._falls = Falls(cast, self._blows, self._fights, stretch)
        self._beats: list[Beat] = []
        self._turns: list[turned.Turn] = []
        self._corrections: list[Beat] = []
        self._comings: list[Beat] = []
        self._levels: dict[int, tuple[object, int]] = {}
        self._active: dict[int, None] = {}
        self._hurt: dict[int, None] = {}
        self.tries: dict[str, list[tuple[RollItem, Beat]]] = {}
        """By the key of each task."""
        self.moves: list[gains.Move] = []
        self.rules: list[Beat] = []
        for page in forwards(cast.history, stretch[0], stretch[-1]) if stretch else ():
            marked = replace(page, names={who: cast.name(who) for who in page.names}, renames=[])
            for entry in page.heads:
                # Even if it is voided, since a later one may have taken its place.
                if isinstance(entry.event, _OF_HEALTH):
                    self._hurt[entry.event.character] = None
                if entry.n not in page.voids:
                    self._hear(marked, entry)

    def _hear(self, page: Page, entry: Entry) -> None:
        if isinstance(event := entry.event, _DEEDS):
            self._active |= dict.fromkeys(event.involves())
        match event:
            case events.Called():
                self._roll(page, entry, page.rolls[entry.n])
            case events.RollImported() if event.session:
                self._tell(page, entry)
            case events.Turned():
                self._fights.hear_turn(entry, event)
            case events.Rested():
                self._fights.hear_rest(entry)
            case events.HealthChanged():
                self._blow(self._blows.hear_wound(page, entry.n, event))
            case events.PowerUsed():
                self._power(entry, event)
            case events.ConditionAdded():
                self._condition(event)
            case events.Counted() if not event.power and not gains.refills(self._cast, event):
                self.moves.append(gains.Move(entry.n, event, entry.secret))
            case _:
                self._hear_of_the_table(page, entry)

    def _hear_of_the_table(self, page: Page, entry: Entry) -> None:
        """What is said and settled, as against what the characters do."""
        match event := entry.event:
            case events.Noted() if not event.about:
                mark = when(entry.secret, "(Secret) ")
                if event.to:
                    mark = f"(To {page.name(event.to)}) "
                self._note(page, entry, entry.n, mark)
            case events.Revealed() if event.target < self._stretch[0]:
                if event.target in page.entries and event.target not in page.voids:
                    self._note(page, page.entries[event.target], entry.n, "(Revealed) ")
            case events.SheetChanged() if self._cast.is_played(event.character):
                for line in (line for line in event.traits if line.kind == "level"):
                    self._levels[event.character] = line.value, entry.n
            case _ if isinstance(event, _RULES):
                self.rules.append(Beat(_rule(page, entry), entry.n))
            case _ if text := _coming(self._cast, entry):
                said, joins = text + secretly(entry.secret), isinstance(event, CharacterAdded)
                self._comings.append(Beat(said, entry.n, weight=Weight.TASK, is_a_joining=joins))
            case _ if beat := hindsight.correction(page, self._cast, entry, self._stretch[0]):
                self._corrections.append(beat)

    def _note(self, page: Page, note: Entry, n: int, mark: str) -> None:
        if isinstance(note.event, events.Noted) and not page.withdrawn(note):
            first, *rest = note.event.text.splitlines() or [""]
            self._beats.append(Beat(mark + first, n, list(filter(None, rest)), prose=True))

    def _power(self, entry: Entry, used: events.PowerUsed) -> None:
        self._blows.hear_power(used)
        self._fights.hear_deed(entry.n, used.involves())
        others = set(used.targets) - {used.character}
        if not (fight := self._fights.now):
            text = f"{self._cast.name(used.character)} used {used.name}"
            text += when(others, f" on {self._cast.crowd(used.targets)}") + secretly(entry.secret)
            self._beats.append(Beat(text, entry.n, weight=Weight.REMARKED))
        # What a foe does only to itself, such as to regenerate, is upkeep.
        elif others or not self._cast.is_foe(used.character, entry.n):
            fight.powers[entry.n] = used.character, used.name

    def _condition(self, condition: events.ConditionAdded) -> None:
        fight = self._fights.now
        if fight and condition.power in fight.powers and not condition.follows:
            brought = fight.afflicted.setdefault(condition.power, {})
            brought.setdefault(condition.name, []).append(condition.character)

    def _roll(self, page: Page, entry: Entry, roll: Roll) -> None:
        if roll.status not in ("decided", "tied"):
            return
        call, kind = roll.called, kind_of(roll.called)
        if kind.uses == "attack" or kind.moves == "damage":
            self._fights.hear_deed(entry.n, call.involves())
        if not _tends_the_hurt(call) and kind.against != "order":
            self._fights.hear_of_other_things(entry.n, call.involves())
        if (fight := self._fights.now) and fight.first == entry.n:
            # The power that this attack was made with is part of the fight that it takes up.
            self._beats = [beat for beat in self._beats if (beat.id or 0) < call.cmd]
        self._turns += turned.of(page, self._cast, roll)
        self._blow(self._blows.hear_roll(page, roll))
        if fight and (kind.moves == "healing" or kind.uses == "attack"):
            fight.powers.pop(call.power, None)
        if fight and kind.uses == "attack":
            fight.attacks.append(Attack.of(roll, page.dealt.get(roll.n)))
        elif kind.uses == "life":
            self._death_save(page, entry, roll)
        elif not (kind.moves == "damage" and (call.cause or call.victims[1:])):
            self._tell(page, entry)

    def _death_save(self, page: Page, entry: Entry, roll: Roll) -> None:
        """Not one that a later correction has left with nothing to be saved from."""
        cast = (attempt.character for attempt in roll.called.attempts)
        dying = [who for who in cast if self._cast.look(who, roll.n) == "dying"]
        if fight := self._fights.now:
            for who in dying:
                fight.death_saves.setdefault(who, []).append(roll.outcome(who) or "sealed")
        elif dying:
            self._tell(page, entry)

    def _blow(self, blow: Blow | None) -> None:
        if blow is None or blow.heals:
            return
        if fight := self._fights.now:
            fight.damage.append(blow)
        elif blow.victims[1:]:
            text = blasts.line(self._cast, self._blows, [blow], self._stretch[-1])
            self._beats.append(Beat(text, blow.n, weight=Weight.NOTABLE))

    def _tell(self, page: Page, entry: Entry) -> None:
        item = log.item(page, entry)
        if isinstance(item, RollItem) and (beat := rolls.beat(item, bool(self._fights.now))):
            if item.task:
                self.tries.setdefault(key(item.task), []).append((item, beat))
            else:
                self._beats.append(beat)

    def _fought(self) -> list[FightLines]:
        return [FightLines(self._cast, self._blows, fight) for fight in self._fights.all]

    def met(self) -> list[int]:
        """Everyone who rolled or fought, or to whom something happened."""
        fighters = (who for fight in self._fights.all for who in fight.everyone())
        return list(filter(self._cast.get, dict.fromkeys([*self._active, *fighters])))

    def outcomes(self) -> list[Beat]:
        """What lasts beyond it, but for the rules."""
        return [*self._fates(), *self._comings, *self._gains(), *hindsight.told(self._corrections)]

    def _fates(self) -> list[Beat]:
        return self._falls.of_the_party(list(self._hurt))

    def _gains(self) -> list[Beat]:
        treasure = [move for move in self.moves if move.is_treasure(self._cast)]
        return [*gains.told(self._cast, treasure), *gains.levels(self._cast, self._levels)]

    def stocks(self) -> list[Beat]:
        """What foes came by and spent. It is part of their own stories, and not of the evening."""
        own = (move for move in self.moves if move.is_a_foes_own(self._cast))
        return [Beat(move.text(self._cast), move.n) for move in own]

    def what_mattered(self) -> list[Beat]:
        return [
            *self._fates(),
            *(beat for fight in self._fought() for beat in fight.endings()),
            *turned.told(self._cast, self._turns),
            *self._gains(),
            *self.rules,
            *hindsight.told(self._corrections),
        ]

    def story(self) -> list[Beat]:
        """All of it, in order. A power that turned a roll is told with what mattered."""
        turning = {turn.use for turn in self._turns}
        for fight in self._fights.all:
            fight.powers = {n: use for n, use in fight.powers.items() if n not in turning}
        used_up = [move for move in self.moves if move.is_used_up(self._cast)]
        every = [
            *(beat for beat in self._beats if beat.id not in turning),
            *self._comings,
            *(beat for tries in self.tries.values() for beat in rolls.merged(tries)),
            *(fight.beat() for fight in self._fought()),
            *self._falls.of_others(list(self._hurt)),
            *(replace(beat, weight=Weight.REMARKED) for beat in gains.told(self._cast, used_up)),
        ]
        return sorted(every, key=lambda beat: beat.id or 0)


def _tends_the_hurt(call: events.Called) -> bool:
    """Such rolls finish a fight off, and are no sign that the evening has moved on."""
    kind = kind_of(call)
    return kind.moves == "healing" or kind.uses == "life" or bool(call.concentration)


def _rule(page: Page, entry: Entry) -> str:
    if isinstance(entry.event, events.SettingsChanged):
        changed = (f"{name} is now {value}" for name, value in entry.event.settings.items())
        return f"House rule: {listed(changed)}"
    first, *changes = map(str.strip, happenings.lines(page, entry))
    if len(changes) > _MOST_CHANGES:
        changes = [*changes[:_MOST_CHANGES], f"and {len(changes) - _MOST_CHANGES} more"]
    return " ".join(first.split()) + when(changes, f" ({'; '.join(changes)})")


def _coming(cast: Cast, entry: Entry) -> str:
    match event := entry.event:
        case events.CharacterRenamed():
            return f"{event.was} is now called {beats.character(event.character, event.name)}"
        case events.SideTaken():
            side = "became" if event.ally else "ceased to be"
            return f"{cast.name(event.character)} {side} an ally"
        case events.CharacterRetired() if cast.is_played(event.character):
            return f"{cast.name(event.character)} retired"
        case CharacterAdded() if cast.is_played(entry.n):
            return f"{cast.name(entry.n)} joined the party"
    return ""
