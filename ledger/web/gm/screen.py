"""All that the console shows, worked out from the record and from where the GM is in it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Literal, NamedTuple

from fastapi import Query

from ledger import inputs
from ledger.errors import Use
from ledger.service.results import CharacterSheet, Kind, Rulebook, Scene, SheetPower
from ledger.service.viewer import Viewer
from ledger.web.logs import Number

Panel = Literal[
    "", "add", "sheet", "power", "players", "tasks", "standings", "recap", "records", "settings"
]
Cast = Annotated[tuple[Number, ...], Query(max_length=300)]

_FALLEN = ("down", "dead")


@dataclass(frozen=True)
class Place:
    who: Cast = ()
    """Those who roll. With nobody, it is whoever's turn it is."""
    target: Cast = ()
    do: Annotated[str, Query(max_length=100)] = ""
    """With nothing, it is what the moment calls for."""
    power: Annotated[str, Query(max_length=200)] = ""
    panel: Panel = ""
    of: Annotated[Number | None, Query()] = None
    """The panel's character or session."""
    entry: Annotated[Number | None, Query()] = None
    find: Annotated[str, Query(max_length=200)] = ""


class Action(NamedTuple):
    name: str
    kind: Kind | None = None

    @property
    def label(self) -> str:
        free = self.kind and self.kind.dice == "expression" and not self.kind.moves
        name = self.kind.name if self.kind else self.name
        return "Any dice" if free else name.replace("-", " ").capitalize()

    @property
    def befalls(self) -> bool:
        """Whether it is done to characters, and not by them."""
        return self.name != "power" and (self.kind is None or bool(self.kind.moves))


@dataclass(frozen=True)
class Screen:
    viewer: Viewer
    place: Place

    @cached_property
    def book(self) -> Rulebook:
        return self.viewer.book()

    @cached_property
    def scene(self) -> Scene:
        place = self.place
        return self.viewer.scene({*place.who, *place.target, place.of or 0}, place.find)

    @cached_property
    def cast(self) -> list[CharacterSheet]:
        return self.scene.party + self.scene.npcs

    @cached_property
    def npcs(self) -> list[CharacterSheet]:
        """In a fight, a boss comes before its minions and the fallen, who would crowd it out."""
        if not self.fighting:
            return self.scene.npcs
        banded = {n for band in self.scene.bands.values() for n in band}

        def rank(who: CharacterSheet) -> tuple[bool, ...]:
            return who.name not in self.fighting, who.health in _FALLEN, who.id in banded, who.ally

        return sorted(self.scene.npcs, key=rank)

    def among(self, ids: tuple[int | None, ...]) -> list[CharacterSheet]:
        """In the order in which they were picked."""
        return [who for n in dict.fromkeys(ids) for who in self.cast if who.id == n]

    @cached_property
    def fighting(self) -> set[str]:
        return {fighter.name for fighter in self.scene.fight.fighters}

    @cached_property
    def acting(self) -> list[CharacterSheet]:
        """Whoever's turn it is. Of a band that shares it, those who are still standing."""
        fight = self.scene.fight
        names = [each.name for each in fight.fighters if (each.band or each.name) == fight.current]
        cast = [who for who in self.cast if who.name in names]
        return [who for who in cast if who.health not in _FALLEN] or cast[:1]

    @cached_property
    def current(self) -> CharacterSheet | None:
        return next(iter(self.acting), None)

    @cached_property
    def rollers(self) -> list[CharacterSheet]:
        return self.among(self.place.who) or self.acting

    @cached_property
    def power(self) -> SheetPower | None:
        """The one that is picked. A monster's turn begins with its multiattack."""
        powers = self.rollers[0].powers if self.rollers else None
        usable = [each for each in powers or () if not each.power.always]
        monsters_turn = self.current and self.current.npc and self.rollers == self.acting
        if monsters_turn and not self.place.do:
            found = [each for each in usable if each.power.attacks[1:] and not each.power.spends]
        else:
            picked = self.place.power if self.place.do == "power" else None
            found = [each for each in usable if each.name == picked]
        return found[0] if found else None

    @cached_property
    def between_turns(self) -> list[tuple[CharacterSheet, SheetPower]]:
        """Legendary actions: what an NPC pays for from a counter that each turn refills."""
        waiting = (who for who in self.present() if who.npc and who not in self.acting)
        return [
            (who, each)
            for who in waiting
            if who.name in self.fighting
            for each in who.powers or ()
            if each.payable and each.each_turn and not each.answers
        ]

    @cached_property
    def things(self) -> list[str]:
        return sorted({name for who in self.cast for name in who.counters or ()})

    @cached_property
    def actions(self) -> list[Action]:
        system = self.book.system
        free = [kind for kind in system.all_kinds.values() if kind not in system.kinds]
        dying = any(who.health == "dying" for who in self.rollers)
        rolls = [kind for kind in (*system.kinds, *free) if kind.uses != "life" or dying]
        others = ("condition", "circumstance", "counters", "note", "rest")
        moving = ["move"] if self.rollers and self.rollers[0].name in self.fighting else []
        return [*(Action(kind.place, kind) for kind in rolls), *map(Action, (*others, *moving))]

    @cached_property
    def action(self) -> Action:
        """Whoever's turn it is attacks, if they are able. Anyone else makes a check."""
        if self.power:
            return Action("power")
        for action in (action for action in self.actions if action.name == self.place.do):
            return action
        attack = self.book.system.kind_that("attack")
        their_turn = self.acting and self.rollers == self.acting
        if attack and their_turn and self.rollers[0].health in (None, "up", "bloodied"):
            return Action(attack.name, attack)
        return self.actions[0]

    @property
    def afterwards(self) -> dict[str, None]:
        """What is let go of once a command is given. A fight goes back to whoever's turn it is."""
        fighting = self.current or (self.action.kind and self.action.kind.against == "order")
        if self.action.name == "counters" and not fighting:
            return {"target": None}  # Treasure is shared out in several goes.
        return dict.fromkeys(["do", "power", "target", *(["who"] if fighting else [])])

    def present(self, fallen_too: bool = False) -> list[CharacterSheet]:
        """In a fight, those who are in it come first."""
        order = self.fighting
        able = (who for who in self.cast if fallen_too or who.health not in _FALLEN)
        return sorted(able, key=lambda who: bool(order) and who.name not in order)

    def foes(self, attacker: CharacterSheet) -> list[CharacterSheet]:
        """Everyone else, the other side first."""
        others = (who for who in self.present() if who is not attacker)
        return sorted(others, key=lambda who: who.foe == attacker.foe)

    @cached_property
    def hidden(self) -> set[str]:
        return {fighter.name for fighter in self.scene.fight.fighters if fighter.hidden}

    @cached_property
    def unseen(self) -> list[CharacterSheet]:
        """Those whom an open roll would give away."""
        return [who for who in self.cast if who.name in self.hidden or who.id in self.scene.unmet]

    def may_reveal(self, n: int) -> bool:
        return self.viewer.rehearse(inputs.Reveal(n)).refusal is None

    def voids_of(self, n: int) -> list[int]:
        """What to void to bring an entry back. The refusal of voiding it again says so."""
        refusal = self.viewer.rehearse(inputs.Void(n, "again")).refusal
        ways = (
            fact for fact in (refusal.facts.values() if refusal else ()) if isinstance(fact, Use)
        )
        return [way.on for way in ways if isinstance(way.on, int)]
