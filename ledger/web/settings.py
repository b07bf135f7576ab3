"""The settings and their choices in a GM's words. Any that has none goes by its name."""

_WORDS = {
    "retry-lock": ("A failed task", {
        "on": "is locked", "off": "may be tried again", "approach": "is locked for that skill",
    }),
    "criticals": ("A 20 or a 1 on a check", {
        "natural": "is a critical", "matching": "is a critical if the outcome matches",
        "off": "is nothing special", "decide": "passes or fails it",
    }),
    "natural-saves": ("A 20 or a 1 on a save", {
        "decide": "passes or fails it", "off": "is nothing special",
    }),
    "group-check": ("A group check", {
        "more-than-half": "needs more than half", "half": "needs at least half",
    }),
    "critical-damage": ("A critical hit", {
        "total": "doubles the total", "dice": "rolls the dice twice",
        "max": "adds the dice at their highest",
    }),
    "death-save-one": ("A 1 on a death save", {
        "fatigue": "is a failure, fatigue and strife", "two-failures": "is two failures",
        "one-failure": "is one failure",
    }),
    "critical-at-zero": ("A critical hit on the fallen", {
        "one-failure": "is one failure", "two-failures": "is two failures",
    }),
    "massive-damage": ("Massive damage", {"gm": "is left to the GM", "kills": "kills"}),
    "inspiration": ("Inspiration", {"advantage": "gives advantage", "reroll": "gives a reroll"}),
    "concentration-cap": ("Concentration's DC", {"none": "has no limit", "30": "is at most 30"}),
    "hide-dcs": ("DCs", {"off": "are shown", "on": "are hidden"}),
    "player-rolls": ("Players", {"on": "may start rolls", "off": "wait to be asked"}),
    "witness": ("NPCs' rolls", {"off": "are the GM's alone", "on": "are witnessed by phones"}),
}  # fmt: skip


def subject(name: str) -> str:
    words, _ = _WORDS.get(name, (name.replace("-", " "), {}))
    return words


def choice(name: str, value: str) -> str:
    _, choices = _WORDS.get(name, (name, {}))
    return choices.get(value, value)
