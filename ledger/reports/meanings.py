"""A power in whole sentences, for someone who has not learnt how powers are typed."""

from collections.abc import Iterator, Mapping

from ledger.events import AMOUNTS, Does, Phrase, Power, Reaction, until_words
from ledger.words import counted, listed, when

_REACTIONS: dict[Reaction, str] = {
    "reroll": "After a roll, its d20 is rolled again, and the new one stands.",
    "reroll and keep best": "After a roll, its d20 is rolled again, and the better one stands.",
    "replace the d20": "After a roll, a face that is given takes the place of its d20.",
    "succeed": "After a roll that failed, it succeeds instead.",
}
_DOES: dict[Does, str] = {
    "advantage": "advantage on {on}",
    "disadvantage": "disadvantage on {on}",
    "failure": "certain failure on {on}",
    "critical": "a critical with every hit among {on}",
    "threat": "a critical on a natural {value} or more",
    "expertise": "an expertise die on {on}",
    "rattled": "no expertise dice on {on}",
    "resist": "resistance to {type} damage",
    "immune": "immunity to {type} damage",
    "vulnerable": "vulnerability to {type} damage",
    "evasion": "evasion (no damage if a dex save for half is made, and half if it is not)",
    "unable": "no way to act",
}
_ON = {
    "ac": "armour class",
    "max hp": "maximum hit points",
    "concentration": "saves for concentration",
}


def meaning(power: Power, abilities: Mapping[str, str]) -> str:
    return " ".join(filter(None, _sentences(power, abilities)))


def _sentences(power: Power, abilities: Mapping[str, str]) -> Iterator[str]:
    yield _REACTIONS.get(power.reaction, "")
    yield when(power.halves, "After a hit or a blast, its damage is halved.")
    swings = (
        f"{counted(power.attacks.count(name), 'attack')} with {name}"
        for name in dict.fromkeys(power.attacks)
    )
    yield when(power.attacks, f"It makes {listed(swings)}.")
    if save := power.save:
        ability = abilities.get(save.ability, save.ability)
        yield f"Each target makes a save with {ability}, against DC {save.dc}."
    spared = f", or {'half' if power.save.half else 'none'} if they make it" if power.save else ""
    yield when(power.damage, f"Each takes {power.damage} damage{spared}.")
    healed = "gains {} temporary hit points" if power.temporary else "gets {} hit points back"
    yield when(power.healing, f"Whoever it is used on {healed.format(power.healing)}.")
    sort = when(power.drains != "all", f"{power.drains} ")
    drained = f"Its {sort}damage also lowers the hit point maximum, {_how_long(power)}."
    yield when(power.drains, drained)
    yield _borne(power)
    yield when(power.concentration, "It takes concentration.")
    yield when(power.spends, f"It spends {listed(power.spends)}.")


def _borne(power: Power) -> str:
    gets = [_phrase(phrase) for phrase in power.effects if phrase.does != "halved"]
    parts = [
        when(gets, f"has {listed(gets)}"),
        when(power.conditions, f"is {listed(power.conditions)}"),
    ]
    if not any(parts):
        timed = (power.rounds or power.until) and not power.drains
        return when(timed, f"It lasts {_how_long(power)}.")
    who = "Whoever it is used on"
    if power.always:
        who = "Its owner always"
    elif power.save or power.attacks:
        who = "Whoever fails" if power.save else "Whoever is hit"
    lasting = when(not power.always, f", {_how_long(power)}")
    return f"{who} {' and '.join(filter(None, parts))}{lasting}."


def _how_long(power: Power) -> str:
    spans = [
        when(power.once, "for one roll"),
        when(power.rounds, f"for {counted(power.rounds, 'round')}"),
        until_words(power.until, "its user"),
    ]
    if any(spans) or power.concentration:
        return ", or ".join(filter(None, spans)) or "for as long as it is kept up"
    alone = not (power.conditions or power.rolls_dice)
    return when(alone, "for the roll that it is used with, or else ") + "until it is ended"


def _phrase(phrase: Phrase) -> str:
    on = listed(_ON.get(name, name + when(name.endswith("against"), " them")) for name in phrase.on)
    if phrase.does in AMOUNTS:
        return " ".join(filter(None, [phrase.amount, phrase.type, "on", on]))
    return _DOES.get(phrase.does, phrase.words).format(on=on, value=phrase.value, type=phrase.type)
