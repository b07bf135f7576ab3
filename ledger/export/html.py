"""One self-contained page."""

from collections.abc import Iterator

from ledger import pages
from ledger.export.story import Story
from ledger.reports.highlights import highlights
from ledger.reports.stats import stats


def render(story: Story) -> Iterator[bytes]:
    luck = stats(story.history, None, story.number)
    chunks = pages.TEMPLATES.get_template("export.html").generate(
        story=story,
        highlights=highlights(story.items()),
        luck=luck,
        style=pages.Inline.of("style.css"),
        script=pages.Inline.of("filter.js"),
    )
    return (chunk.encode() for chunk in chunks)
