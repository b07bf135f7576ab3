"""What a process remembers of an entry is what it would read."""

import random

import pytest

from ledger.reading.history import History
from ledger.service import writing
from tests import random_play
from tests.table import seeds


@pytest.mark.parametrize("seed", seeds(2))
def test_after_any_command_each_remembered_story_is_the_stored_one(new_table, monkeypatch, seed):
    append, rng, compared = writing.append, random.Random(seed), []

    def checking(store, actor, deciding):
        draft, decided = append(store, actor, deciding)
        kept, fresh = draft.history, History(store, draft.history.upto)
        remembered = list(kept.memory.stories)
        for n in remembered[-4:] + rng.sample(remembered, min(4, len(remembered))):
            assert kept.about([n]) == fresh.about([n]), n
            compared.append(len(kept.memory.stories[n]))
        return draft, decided

    monkeypatch.setattr(writing, "append", checking)
    random_play.play(new_table(), seed, steps=60)
    assert len(compared) > 200 and max(compared) > 3
