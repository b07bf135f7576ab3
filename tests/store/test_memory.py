"""What a process remembers is what it would read."""

import random

import pytest

from ledger import topics
from ledger.reading.history import History
from ledger.service import writing
from tests.fights import random_fights
from tests.table import seeds

APPEND = writing.append


def checking(compared):
    """In place of `writing.append`. A fold is compared only if the command has carried it on."""

    def append(store, actor, deciding):
        draft, decided = APPEND(store, actor, deciding)
        kept, fresh = draft.history, History(store, draft.history.upto)
        remembered = list(kept.memory.stories)
        for n in remembered[-2:] + random.Random(kept.upto).sample(remembered, bool(remembered)):
            assert kept.about([n]) == fresh.about([n]), n
            compared.add(len(kept.memory.stories[n]))
        for (topic, view), (state, carry) in kept.memory.folds.items():
            if carry and topic in draft.touched - {topics.ROLLS}:
                assert state == carry(fresh.seen_by(view).read(topic).live, None), (topic, view)
                compared.add(topic.partition(":")[0])
        return draft, decided

    return append


@pytest.mark.parametrize("seed", seeds(1))
def test_after_any_command_all_that_is_remembered_is_as_stored(new_table, monkeypatch, seed):
    monkeypatch.setattr(writing, "append", checking(compared := set()))
    random_fights.with_effects(new_table(), seed)
    assert compared >= {1, 4, "health", "character", "circumstances", "counters"}
