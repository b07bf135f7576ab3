"""One self-contained page."""

from collections.abc import Iterator

from ledger import pages
from ledger.export.story import Story
from ledger.reports.highlights import highlights


def render(story: Story) -> Iterator[bytes]:
    name = "recap" if story.brief else "export"
    whole = {} if story.brief else {"highlights": highlights(story.items()), "luck": story.stats()}
    chunks = pages.TEMPLATES.get_template(f"pages/templates/{name}.html").generate(
        whole,
        story=story,
        style=pages.Inline.of("pages/static/style.css"),
        script=pages.Inline.of(
            "pages/static/times.js", *([] if story.brief else ["pages/static/filter.js"])
        ),
    )
    return (chunk.encode() for chunk in chunks)
