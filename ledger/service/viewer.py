"""One view of a campaign at one moment. A page asks its questions of nothing else."""

from collections.abc import Callable, Iterator

from ledger.commands.rolling.odds import preview
from ledger.errors import Refused
from ledger.export.story import Story
from ledger.inputs import Attack, Call, Command, validated
from ledger.reading import state
from ledger.reading.history import History
from ledger.reports import log
from ledger.reports.items import Item
from ledger.reports.scene import Scene, scene
from ledger.requests import LogFilter, View
from ledger.rules.rulebook import Rulebook
from ledger.service.actors import Actor
from ledger.service.questions import Questions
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
    def sees_all(self) -> bool:
        """Whether it is the GM's view of the present."""
        return self.view == "gm" and not self._upto

    def rulebook(self) -> Rulebook:
        return state.rulebook(self._history())

    def last_session(self) -> int | None:
        return state.last_session(self._history()) or None

    def scene(self) -> Scene:
        return scene(self._history())

    def story(self, session: int | None) -> Story:
        return Story.of(self._history(), session, None)

    def page_of_log(
        self, wanted: LogFilter, before: int | None, also: Callable[[Item], bool] = bool
    ) -> Iterator[Item]:
        """The `last` items before an entry, of those that pass `also`."""
        return log.log(self._history(), validated(wanted), before, also)

    def preview(self, command: Command) -> list[str]:
        """What the players will see of a roll, and its odds."""
        if not isinstance(command, Call | Attack):
            raise Refused("Only a roll has odds.")
        return preview(self._history(), validated(command))
