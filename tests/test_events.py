"""An event is declared once, and whatever it leaves out is noticed here."""

import typing

import pytest

from ledger import events
from ledger.pages import verifier

each_event = pytest.mark.parametrize("kind", events.EVENTS, ids=lambda kind: kind.tag())


@each_event
def test_an_event_declares_its_secrecy_its_topics_and_its_line(kind):
    assert vars(kind)["secrecy"] in typing.get_args(events.Secrecy)
    assert {"topics", "line"} <= vars(kind).keys()
    assert kind.secrecy != "shared" or "corrects" in vars(kind)


@each_event
def test_an_event_that_names_a_character_says_so(kind):
    """Or the log would call them "someone". What corrects a roll has the roll's own cast."""
    fields = set(kind.__struct_fields__)
    if fields & {"character", "characters"} and "call" not in fields:
        assert "involves" in vars(kind)


def test_no_two_events_are_stored_under_one_type():
    assert len({kind.tag() for kind in events.EVENTS}) == len(events.EVENTS)


@each_event
def test_the_browsers_verifier_knows_it(kind):
    assert f'"{kind.tag()}"' in verifier.format_module()
