"""What the players of a Foundry world were shown of a message: whose it was, and its dice.

Modules hide things only as they draw a message, so the message does not tell. The settings do.
"""

import json
from contextlib import suppress
from typing import Any

from ledger.imports.foundry import records
from ledger.imports.foundry.records import Document, Records
from ledger.imports.jsons import at
from ledger.imports.source import Source

_OWNER = 3
_ASSISTANT_GM = 3
_MODULES = "core.moduleConfiguration"
_MIDI = "midi-qol.ConfigSettings"
_SANITIZE = "hide-gm-rolls.sanitize-rolls"
_BELT_NAMES = "combat-utility-belt.enableHideNPCNames"
_PF2E_NAMES = ("pf2e.metagame_tokenSetsNameVisibility", "pf2e.metagame.tokenSetsNameVisibility")
_SETTINGS = (_MODULES, _MIDI, _SANITIZE, _BELT_NAMES, *_PF2E_NAMES)

_DICE_HIDDEN = "This world hides the GM's dice from players, so the GM's rolls are secret."
_NAMES_HIDDEN = "This world hides the names of NPCs from players, so their rolls are secret."
_NO_SETTINGS = (
    "midi-qol can hide the GM's dice, and the world's settings could not be read, so its rolls "
    "are secret. Give the world's whole folder to tell which of them players saw."
)
_NO_ACTORS = (
    "Some rolls name their speaker only by an id, and the world's actors could not be read. Give "
    "the world's whole folder to have their names."
)


class Audience:
    def __init__(self, source: Source, follows: bool = False) -> None:
        self._source, home = source, records.home(source)
        self._actors = Records(home, "actors", _actor, follows)
        self._users = Records(home, "users", _user, follows)
        self._settings = Records(home, "settings", _setting, follows)

    def look_again(self) -> None:
        """Actors are made and renamed, and settings changed, while a world is played."""
        self._actors.stale = self._users.stale = self._settings.stale = True

    def speaker(self, message: Document) -> object:
        """The name that Foundry heads it with: the alias, or the actor's, or the author's."""
        if alias := at(message, "speaker", "alias"):
            return alias
        if at(message, "speaker", "actor"):
            if actor := self._actor(message):
                return actor["name"]
            if not self._actors.whole:
                self._source.warn_once(_NO_ACTORS)
                return ""
        return at(self._author(message), "name")

    def is_kept_out(self, message: Document) -> bool:
        """Whether players saw less than its rolls would tell them. In doubt, they did."""
        if message.get("whisper") or message.get("blind") or _is_flagged_private(message):
            return True
        why = self._why_hidden(message)
        if why:
            self._source.warn_once(why)
        return bool(why)

    def _why_hidden(self, message: Document) -> str:
        """What to tell the GM, if the world's settings hide part of it."""
        by_midi = bool(at(message, "flags", "midi-qol"))
        if not (self._settings.held or self._settings.whole or by_midi):
            return ""
        if self._may_be_gms(message):
            if by_midi and not self._settings.whole and self._value(_MIDI) is None:
                return _NO_SETTINGS
            if self._hides_dice(by_midi):
                return _DICE_HIDDEN
        return _NAMES_HIDDEN if self._hides_names() and self._may_be_npcs(message) else ""

    def _hides_dice(self, by_midi: bool) -> bool:
        """Each of midi-qol's choices but "none" takes away the formula and the faces."""
        midi_hides = at(self._value(_MIDI), "hideRollDetails") not in (None, "none")
        if midi_hides and (by_midi or self._runs("midi-qol") is not False):
            return True
        return bool(self._runs("hide-gm-rolls")) and self._value(_SANITIZE) is not False

    def _hides_names(self) -> bool:
        return bool(
            any(map(self._value, _PF2E_NAMES))
            or self._runs("anonymous")
            or (self._value(_BELT_NAMES) and self._runs("combat-utility-belt") is not False)
        )

    def _runs(self, module: str) -> bool | None:
        """None if the world does not say."""
        modules = self._value(_MODULES)
        return bool(modules.get(module)) if isinstance(modules, dict) else None

    def _value(self, key: str) -> Any:
        settings = self._settings.held.values()
        return next((setting["value"] for setting in settings if setting["key"] == key), None)

    def _actor(self, message: Document) -> Document | None:
        return self._actors.held.get(str(at(message, "speaker", "actor")))

    def _author(self, message: Document) -> Document | None:
        return self._users.held.get(str(message.get("author") or message.get("user")))

    def _may_be_gms(self, message: Document) -> bool:
        return not at(self._author(message), "is_player")

    def _may_be_npcs(self, message: Document) -> bool:
        if not (at(message, "speaker", "actor") or at(message, "speaker", "token")):
            return False
        owners = at(self._actor(message), "owners") or ()
        return not any(
            owner == "default" or at(self._users.held, owner, "is_player") for owner in owners
        )


def _is_flagged_private(message: Document) -> bool:
    mode = at(message, "flags", "monks-tokenbar", "rollmode")
    return mode not in (None, "roll", "publicroll") or bool(
        at(message, "flags", "midi-qol", "GMOnlyAttackRoll")
    )


def _actor(document: Document) -> Document:
    levels = document.get("ownership") or document.get("permission")
    owners = [user for user in levels if levels[user] == _OWNER] if isinstance(levels, dict) else []
    return {"name": document.get("name"), "owners": owners}


def _user(document: Document) -> Document:
    role = document.get("role")
    return {"name": document.get("name"), "is_player": role in range(_ASSISTANT_GM)}


def _setting(document: Document) -> Document:
    if document.get("key") not in _SETTINGS:
        return {}
    # A value is JSON in a string, and some versions wrote it so twice.
    value = document.get("value")
    with suppress(ValueError):
        while isinstance(value, str):
            value = json.loads(value)
    return {"key": document["key"], "value": value}
