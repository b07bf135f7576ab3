"""Refusals in the words of the pages, which have controls and no flags."""

from ledger.errors import Field, Refused, Use
from ledger.words import plain

_LABELS = {
    "ac": "AC", "adv": "advantage", "call": "to the phones", "character": "who",
    "characters": "for", "dc": "DC", "dice": "faces", "dis": "disadvantage", "helpers": "helper",
    "hp": "hit points", "mods": "modifier", "reopens": "allows another try",
}  # fmt: skip

CONTROLS = {
    "add_character": "“Add”",
    "add_circumstance": "“Circumstance…”",
    "add_skill": "“skill add” in the command box",
    "amend": "“Amend”",
    "answer": "“Roll for them”",
    "change_character": "the sheet (✎)",
    "change_settings": "the settings under “Records”",
    "character": "the sheet (✎)",
    "characters": "the list of characters",
    "check": "a plain check",
    "circumstances": "the list of circumstances",
    "create": "the terminal",
    "damage": "“Damage”",
    "disputes": "the list of open disputes",
    "end_condition": "the condition's tag beside their name",
    "end_fight": "“End fight”",
    "explain": "the roll in the log",
    "export": "“Download” under “Records”",
    "grant_inspiration": "“Grant inspiration” on the sheet (✎)",
    "heal": "“Heal”",
    "import_characters": "“Upload”",
    "import_rolls": "“import” in the terminal",
    "initiative": "“Roll initiative”",
    "invite": "“Players”",
    "log": "the log",
    "overrule": "“Overrule”",
    "owed": "what is owed, at the top",
    "rebuild": "“rebuild” in the command box",
    "rename_character": "“Rename” on it",
    "restore": "“restore” in the terminal",
    "reveal": "“Reveal”",
    "sessions": "the log's list of sessions",
    "set_health": "“Set health” on the sheet (✎)",
    "skills": "the skills that are shown",
    "start_session": "“Start session”",
    "undo": "“Undo”",
    "verify": "“Verify the record” under “Records”",
    "void": "“Void”",
}
"""The console's control for each command that a refusal can point to."""

_A_PLAYERS_FIELDS = {"ability", "decline", "dice", "total", "word"}


def label(field: Field) -> str:
    name = _LABELS.get(field.name, field.name.replace("_", " "))
    return name if field.value is None or field.value is True else f"{name} {field.value}"


def _spelled(way: Field | Use) -> str:
    if isinstance(way, Field):
        return f"“{label(way)}”"
    return CONTROLS[way.name] + (f" on #{way.on}" if isinstance(way.on, int) else "")


def for_the_console(refusal: Refused) -> str:
    return plain(refusal.worded(_spelled))


def for_a_player(refusal: Refused) -> str:
    """Advice that only the GM can follow is no use to them."""
    ways = [fact for fact in refusal.facts.values() if isinstance(fact, Field | Use)]
    if all(isinstance(way, Field) and way.name in _A_PLAYERS_FIELDS for way in ways):
        return plain(refusal.worded(_spelled))
    return plain(f"{refusal.worded(_spelled, advice=False)} Ask the GM.")
