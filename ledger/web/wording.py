"""Refusals in the words of the pages, which have controls and no flags."""

from ledger.errors import HOW_TO_GO_ON, Field, Lost, Refused, Use
from ledger.web.fields import FIELDS
from ledger.words import plain

CONTROLS = {
    "add_character": "“Add”, above the characters",
    "add_circumstance": "“Circumstance”",
    "add_skill": "“Add the skill” under “Rules”",
    "amend": "“Amend”",
    "answer": "its row among what is owed",
    "change_character": "the sheet",
    "change_settings": "the settings under “Rules”",
    "character": "the sheet",
    "characters": "the list of characters",
    "check": "“Check”",
    "circumstances": "the circumstances under the characters",
    "create": "the terminal",
    "damage": "“Damage”",
    "disputes": "the disputes among what is owed",
    "end_condition": "the condition's tag beside their name",
    "end_fight": "“End the fight”",
    "explain": "the roll in the log",
    "export": "“Download” under “Records”",
    "fight": "the order",
    "gain": "“Counters”",
    "grant_inspiration": "“Inspire” on the sheet",
    "holdings": "“Counters”",
    "move_turn": "“Move”, once you have pressed their name",
    "use": "its button among their powers",
    "heal": "“Heal”",
    "hide": "“Show”, once you have pressed their name",
    "import_characters": "“Upload”",
    "import_rolls": "“import” in the terminal",
    "initiative": "“Initiative”",
    "invite": "“Players”",
    "log": "the log",
    "overrule": "“Overrule”",
    "owed": "what is owed",
    "rebuild": "“rebuild” in the command box",
    "rename_character": "“Rename” on it",
    "restore": "“restore” in the terminal",
    "reveal": "“Reveal”",
    "rulebook": "“Rules”",
    "sessions": "the log's list of sessions",
    "set_health": "“Set” on the sheet",
    "skills": "the skills that are shown",
    "start_session": "“Start the session”",
    "undo": "“Undo”",
    "verify": "“Check the record” under “Records”",
    "void": "“Void”",
}
"""The console's control for each command that a refusal can point to."""

OUT_OF_USE = "The ledger cannot be used just now. Tell the GM."
"""What a player hears of a store that failed, whose own message names the GM's file or server."""

_A_PLAYERS_FIELDS = {
    "count", "decline", "dice", "expression", "final_total", "powers", "roll", "targets", "total",
    "why",
}  # fmt: skip


def label(field: Field) -> str:
    control = FIELDS.get(field.name)
    return control.label if control else field.name.replace("_", " ").capitalize()


def _spelled(way: Field | Use) -> str:
    if isinstance(way, Field):
        return f"“{label(way)}”"
    return CONTROLS[way.name] + (f" (#{way.on})" if isinstance(way.on, int) else "")


def for_the_console(refusal: Refused, advice: bool = True) -> str:
    if isinstance(refusal, Lost):
        return plain(f"{refusal.worded(_spelled, advice=False)} {HOW_TO_GO_ON}")
    return plain(refusal.worded(_spelled, advice=advice))


def for_a_player(refusal: Refused) -> str:
    """Advice that only the GM can follow is no use to them."""
    ways = [fact for fact in refusal.facts.values() if isinstance(fact, Field | Use)]
    if all(isinstance(way, Field) and way.name in _A_PLAYERS_FIELDS for way in ways):
        return plain(refusal.worded(_spelled))
    return plain(f"{refusal.worded(_spelled, advice=False)} Ask the GM.")
