"""One self-contained page."""

from collections.abc import Iterator

from ledger import pages
from ledger.events import RollPart
from ledger.export.story import Story
from ledger.reports.highlights import highlights
from ledger.reports.items import Item
from ledger.reports.search import Wording


def render(story: Story) -> Iterator[bytes]:
    name = "recap" if story.brief else "export"
    whole = {} if story.brief else {"highlights": highlights(story.items()), "luck": story.stats()}
    chunks = pages.TEMPLATES.get_template(f"pages/templates/{name}.html").generate(
        whole,
        story=story,
        entries=_entries(story),
        style=pages.Inline.of("pages/static/style.css"),
        script=pages.Inline.of(
            "pages/static/times.js", *([] if story.brief else ["pages/static/filter.js"])
        ),
    )
    return (chunk.encode() for chunk in chunks)


def _entries(story: Story) -> Iterator[tuple[Item, list[str]]]:
    """Each with its text and then its facts, so that the page's filter finds what a search does."""
    for page, item in story.paged(explained=True):
        wording, later = Wording.of(page, item), page.follow_ups.get(item.id, ())
        parts = (f"#{part.n}" for part in later if isinstance(part.event, RollPart))
        yield item, [wording.text, *sorted(wording.facts), *parts]
