"""What each entry is about. The index is only ever made from this, so it can be made again."""

from collections.abc import Callable, Collection, Iterable

from ledger import events
from ledger.events import NOBODY, Called, Entry
from ledger.kinds import kind_of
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
TIMED = "timed"
HEALTH = "health:"
OPENINGS = "openings"
UNOPENED = "unopened"
CHARACTERS = "character:"
CIRCUMSTANCES = "circumstances:"
IMPORTS = "import:"
TASKS = "task:"

Fetch = Callable[[Collection[int]], Iterable[Entry]]


def slug(text: str) -> str:
    """Short and plain enough for any index. Two texts may share one; the folds tell them apart."""
    short = key(text)[:100]
    return short if short.isprintable() else "".join(filter(str.isprintable, short))


def about(n: int) -> str:
    return f"#{n}"


def character(who: int) -> str:
    return f"{CHARACTERS}{who}"


def name(text: str) -> str:
    return f"name:{slug(text)}"


def circumstances(who: int = NOBODY) -> str:
    return f"{CIRCUMSTANCES}{who}"


def task(who: int, text: str = "") -> str:
    """Without a name, the prefix of all one character's tasks."""
    return f"{TASKS}{who}:{slug(text)}"


def repeatable(text: str) -> str:
    return f"repeatable:{slug(text)}"


def whispers(who: int) -> str:
    return f"whispers:{who}"


def health(who: int) -> str:
    return f"{HEALTH}{who}"


def saved_roll(text: str) -> str:
    return f"saved:{slug(text)}"


def session(number: int) -> str:
    return f"session:{number}"


def imported(roll_key: str) -> str:
    return f"{IMPORTS}{slug(roll_key)}"


def own(who: int) -> str:
    """The rolls that a character's player started."""
    return f"own:{who}"


def of(entry: Entry, fetch: Fetch) -> set[str]:
    """`fetch` gives earlier entries, whose topics pass to whatever follows them up."""
    match event := entry.event:
        case events.DiceFell():
            opens = (OPENINGS, about(event.nonce_entry)) if event.nonce_entry else ()
            return {about(event.call), *opens}
        case events.Called():
            spent = {character(a.inspired_by) for a in event.attempts if a.inspired_by}
            marked = [repeatable(event.task)] if event.repeatable else []
            # `last` stays the attack, and is not its damage.
            marked += [about(event.cause) if event.cause else ROLLS]
            marked += [about(event.half_for)] if event.half_for else []
            marked += [ATTACKS] if kind_of(event).uses == "attack" else []
            marked += [own(event.attempts[0].character)] if event.own else []
            return {*spent, *marked, *_at_stake(event), *_awaited(event)}
        case events.Resolved() | events.Overruled() | events.Amended() | events.WordGiven():
            found = {about(event.call)}
            if type(event) is events.WordGiven:
                found.add(about(event.nonce_entry))
            if type(event) is events.Amended:
                found.update(_awaited(event))
                found.update(task(it.character, event.task) for it in event.attempts if event.task)
            for call in fetch([event.call]) if event.call < entry.n else ():
                found.update(_at_stake(call.event) if isinstance(call.event, Called) else ())
                if type(event) is events.Resolved and call.event.cmd != event.cmd:
                    found.add(WAITING)
            return found
        case events.RulingFixed():
            return {about(event.call), CONTESTS} if event.rival else {about(event.call)}
        case events.NonceDrawn() | events.Declined():
            return {about(event.call)}
        case events.RollImported():
            return {imported(event.key)}
        case events.Noted() if event.to:
            return {whispers(event.to)}
        case events.Noted() if event.about:
            return {about(event.about)}
        case events.Sealed():
            return {UNOPENED}
        case events.CampaignStarted() | events.SettingsChanged() | events.SkillAdded():
            return {CAMPAIGN}
        case events.CharacterAdded():
            return {ROSTER, character(entry.n), name(event.name), *_of_lines(entry.n, event.traits)}
        case events.CharacterIntroduced() | events.CharacterRenamed():
            return {ROSTER, character(event.character), about(event.character), name(event.name)}
        case events.CharacterRetired():
            return {ROSTER, character(event.character), about(event.character)}
        case events.SheetChanged():
            return {
                character(event.character),
                *_of_lines(event.character, event.traits + event.removed),
            }
        case events.InspirationGranted():
            return {character(event.character)}
        case events.ConditionAdded():
            cause = {about(event.cause)} if event.cause else set()
            return {character(event.character), *cause, *_timed(event)}
        case events.CircumstanceAdded():
            return {*map(circumstances, event.characters or [NOBODY]), *_timed(event)}
        case events.HealthChanged():
            return {health(event.character), *(about(n) for n in (event.cause, event.hit) if n)}
        case events.Looked():
            return {health(event.character)}
        case events.Turned():
            return {FIGHT}
        case events.SessionStarted() | events.SessionEnded():
            return {SESSIONS, session(event.number)}
        case events.Ended():
            cause = {about(event.cause)} if event.cause else set()
            return _inherited(entry, [event.target], fetch) | cause
        case events.Voided():
            return _inherited(entry, event.targets, fetch) - {UNOPENED}
        case events.Revealed():
            return _inherited(entry, event.opens, fetch) - {UNOPENED} | {OPENINGS}
        case events.DisputeOpened() | events.DisputeSettled():
            return {DISPUTES, about(event.target)}
    return set()


def _inherited(entry: Entry, numbers: Collection[int], fetch: Fetch) -> set[str]:
    earlier = fetch([n for n in numbers if n < entry.n])
    return set(map(about, numbers)).union(*(of(target, fetch) for target in earlier))


def _of_lines(who: int, lines: Iterable[events.Trait]) -> list[str]:
    wanted = (it for it in lines if it.kind in ("hp", "roll"))
    return [health(who) if it.kind == "hp" else saved_roll(it.name) for it in wanted]


def _timed(event: events.ConditionAdded | events.CircumstanceAdded) -> list[str]:
    return [TIMED] if event.rounds or event.until else []


def _at_stake(call: Called) -> list[str]:
    found = [task(a.character, call.task) for a in call.attempts] if call.task else []
    return [*found, CONTESTS] if kind_of(call).against == "rivals" or call.opposed else found


def _awaited(event: Called | events.Amended) -> list[str]:
    return [WAITING] if any(attempt.nonce_entry for attempt in event.attempts) else []


def index(entries: Collection[Entry], fetch: Fetch) -> list[tuple[str, int]]:
    """The index rows of a batch of entries, which need not be stored yet."""
    batch = {entry.n: entry for entry in entries}

    def nearest(numbers: Collection[int]) -> list[Entry]:
        found = [batch[n] for n in numbers if n in batch]
        if len(found) < len(numbers):
            found += fetch([n for n in numbers if n not in batch])
        return found

    return [(topic, entry.n) for entry in entries for topic in of(entry, nearest)]
