"""One self-contained page."""

from collections.abc import Iterator

from ledger import pages
from ledger.export.story import Story
from ledger.reports.highlights import highlights
from ledger.reports.stats import stats


def render(story: Story) -> Iterator[bytes]:
    luck = stats(story.history, None, story.number)
    chunks = pages.TEMPLATES.get_template("pages/templates/export.html").generate(
        story=story,
        highlights=highlights(story.items()),
        luck=luck,
        style=pages.Inline.of("pages/static/style.css"),
        script=pages.Inline.of("pages/static/filter.js"),
    )
    return (chunk.encode() for chunk in chunks)
