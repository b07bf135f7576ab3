"""One view of a campaign at one moment. A page asks its questions of nothing else."""

from collections.abc import Callable, Collection, Iterator

from ledger import rules
from ledger.commands.rolling.odds import preview
from ledger.commands.voids import last_deed
from ledger.errors import Refused
from ledger.export.story import Story
from ledger.inputs import Attack, Call, ChangeCharacter, Command, validated
from ledger.kinds import kind_of
from ledger.projections.sessions import Session
from ledger.reading import state
from ledger.reading.history import History
from ledger.reports import asking, books, log
from ledger.reports.items import Item, RollItem
from ledger.reports.meanings import meaning
from ledger.reports.scene import Scene, scene
from ledger.requests import LogFilter, View
from ledger.rules.rulebook import Rulebook
from ledger.service import offers
from ledger.service.actors import Actor
from ledger.service.prompts import Prompt, owed_prompts
from ledger.service.questions import Questions
from ledger.service.rehearsals import Rehearsal, rehearse
from ledger.store.rows import Store


class Viewer(Questions):
    """What is written after it was made does not show, so that its answers agree."""

    def __init__(self, store: Store, actor: Actor) -> None:
        super().__init__(store, actor)
        self._moment = store.history()

    def _latest(self) -> History:
        return self._moment.seen_by(self.view)

    @property
    def view(self) -> View:
        return self._actor.view

    @property
    def head(self) -> int:
        """The last entry that there is, even if it is looking at the past."""
        return self._moment.upto

    @property
    def past(self) -> int | None:
        """The last entry that it sees, if it is looking at the past."""
        return self._upto

    @property
    def sees_all(self) -> bool:
        """Whether it is the GM's view of the present."""
        return self.view == "gm" and not self._upto

    def book(self) -> Rulebook:
        return state.rulebook(self._history())

    @staticmethod
    def degrees_of(roll: RollItem) -> list[str]:
        """Those that one person's part in it could be overruled to."""
        judge = rules.system(roll.rules or "").formulas.get(roll.kind)
        graded = judge and kind_of(roll).against == "target"
        return [degree.name for degree in judge.rules.degrees.each] if judge and graded else []

    @staticmethod
    def shipped_books() -> list[books.Rules]:
        return books.rulebooks()

    def last_session(self) -> int | None:
        return state.last_session(self._history()) or None

    def latest_sessions(self, count: int) -> list[Session]:
        return state.latest_sessions(self._history(), count)

    def scene(self, also: Collection[int] = (), sought: str = "") -> Scene:
        return scene(self._history(), also, sought)

    def prompts(self) -> list[Prompt]:
        """All that is owed."""
        return owed_prompts(self._history(), self._actor)

    def second_tries(self, cast: Collection[int]) -> list[offers.SecondTry]:
        """The failures that these characters' inspiration could reroll just now."""
        return offers.second_tries(self._history(), self._actor, cast)

    def reactions(self, cast: Collection[int]) -> list[offers.Offer]:
        """The reactions that these characters could make just now."""
        return offers.offers(self._history(), self._actor, cast)

    def answerable(self) -> list[RollItem]:
        return offers.answerable(self._history())

    def rehearse(self, command: Command) -> Rehearsal:
        return rehearse(self._history(), self._actor, command)

    def check_likely(self, command: Command) -> None:
        """Raises any doubts about it."""
        if doubt := self.rehearse(command).doubt:
            raise doubt

    def last_deed(self) -> list[Item]:
        """What an undo would take back, or the start of that."""
        history = self._history()
        return [log.one(history, head.n) for head in last_deed(history)[1][:3]]

    def recap(self, session: int | None) -> Story:
        return Story.of(self._history(), session, None, brief=True)

    def session_receipt(self, session: Session) -> str:
        return state.receipt(self._history(), session.last)

    def page_of_log(
        self, wanted: LogFilter, before: int | None, also: Callable[[Item], bool] = bool
    ) -> Iterator[Item]:
        """The `last` items before an entry, of those that pass `also`."""
        return asking.found(self._history(), validated(wanted), before, also)

    def preview(self, command: Command) -> list[str]:
        """What the players will see of a roll, and its odds; or what a new power would mean."""
        if isinstance(command, ChangeCharacter):
            tried, abilities = self.rehearse(command), self.book().system.abilities
            if tried.refusal:
                raise tried.refusal
            return [meaning(power, abilities) for power in tried.powers]
        if not isinstance(command, Call | Attack):
            raise Refused("Only a roll has odds.")
        return preview(self._history(), validated(command))
