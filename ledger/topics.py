"""The names under which entries are indexed. Each event says which are its own."""

from collections.abc import Iterable

from ledger.words import key

CAMPAIGN = "campaign"
ROSTER = "roster"
SESSIONS = "sessions"
ROLLS = "rolls"
CONTESTS = "contests"
DISPUTES = "disputes"
ATTACKS = "attacks"
FIGHT = "fight"
WAITING = "waiting"
HITS = "hits"
TIMED = "timed"
PER_SESSION = "per-session"
COUNTERS = "counters:"
CONCENTRATIONS = "concentration:"
HEALTH = "health:"
OPENINGS = "openings"
UNOPENED = "unopened"
CHARACTERS = "character:"
CIRCUMSTANCES = "circumstances:"
IMPORTS = "import:"
TASKS = "task:"
REPEATABLE = "repeatable:"
ABOUT = "#"


def slug(text: str) -> str:
    """Short and plain enough for any index. Two texts may share one; the folds tell them apart."""
    short = key(text)[:100]
    return short if short.isprintable() else "".join(filter(str.isprintable, short))


def about(n: int) -> str:
    """Whatever answers, corrects or follows from an entry."""
    return f"{ABOUT}{n}"


def character(who: int) -> str:
    return f"{CHARACTERS}{who}"


def name(text: str) -> str:
    return f"name:{slug(text)}"


def circumstances(who: int) -> str:
    """Those for everyone are nobody's."""
    return f"{CIRCUMSTANCES}{who}"


def task(who: int, text: str = "") -> str:
    """Without a name, the prefix of all one character's tasks."""
    return f"{TASKS}{who}:{slug(text)}"


def repeatable(text: str) -> str:
    return f"{REPEATABLE}{slug(text)}"


def whispers(who: int) -> str:
    return f"whispers:{who}"


def health(who: int) -> str:
    return f"{HEALTH}{who}"


def counters(who: int) -> str:
    return f"{COUNTERS}{who}"


def concentration(n: int) -> str:
    """One concentration, with the effects that it keeps up and the saves made for it."""
    return f"{CONCENTRATIONS}{n}"


def saved_roll(text: str) -> str:
    return f"saved:{slug(text)}"


def session(number: int) -> str:
    return f"session:{number}"


def imported(roll_key: str) -> str:
    return f"{IMPORTS}{slug(roll_key)}"


def own(who: int) -> str:
    """The rolls that a character's player started."""
    return f"own:{who}"


def death_saves(who: int) -> str:
    return f"death-saves:{who}"


def criticals(condition: int) -> str:
    """The attacks that a condition of their target made critical."""
    return f"criticals:{condition}"


def numbers(prefix: str, among: Iterable[str]) -> set[int]:
    """The characters or entries that some topics of one sort are about."""
    return {int(topic.removeprefix(prefix)) for topic in among if topic.startswith(prefix)}
