"""axe-core finds nothing serious on any screen, light or dark, on a phone or a laptop."""

import pytest
from axe_playwright_python.base import AXE_SCRIPT

from tests.serve.phones import LAPTOP, PHONE

# Most rules read only the markup. Colours do not change with the size, nor scrolling with them.
OF_COLOURS, OF_SIZE = ["color-contrast", "link-in-text-block"], ["scrollable-region-focusable"]
TURN_TO = """async (query) => {
    await oracle.turnTo(query);
    for (const fold of document.querySelectorAll("details")) fold.open = true;
    // Of a long run of the same thing, a few will do.
    const sort = (it) => it && `${it.tagName} ${it.className} ${it.querySelector("input")?.type}`;
    const third = (it) => [1, 2].every((n) => sort(it) === sort(it.parentNode.children[
        [...it.parentNode.children].indexOf(it) - n]));
    const runs = ".chip, option, dd, .people > *, li, button, tr";
    for (const it of [...document.querySelectorAll(runs)].filter(third)) it.remove();
}"""
AUDIT = """async ([part, rules]) => {
    const how = { runOnly: rules ?? undefined, resultTypes: ["violations"] };
    const serious = (await axe.run(part, how)).violations
        .filter(({ impact }) => impact === "serious" || impact === "critical")
        .map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
    const wide = [...document.querySelectorAll("#screen, section, #tray, .panel")]
        .filter((it) => it.scrollWidth > it.clientWidth + 1);
    return [...serious, ...wide.map((it) => `#${it.id} scrolls sideways`)];
}"""


def makings(html):
    """The sorts of element on a screen. One with none that is new needs no audit of its own."""
    return {
        (node.tag, *node.get("class", "").split()[:2], node.get("type"))
        for node in html.iterdescendants("*")
        if not node.xpath("ancestor-or-self::*[@hidden]")
    }


def looks(own, in_full):
    other = PHONE if own is LAPTOP else LAPTOP
    yield from [(own, "light", None), (own, "dark", OF_COLOURS)]
    yield other, "dark", None if in_full else OF_SIZE
    yield from [(other, "light", None)] * in_full


@pytest.mark.parametrize("which", ["console", "phone"])
def test_axe_finds_nothing_serious(explore, which):
    found, seen = {}, set()
    for explored in explore(which):
        page = explored.open()
        page.evaluate(AXE_SCRIPT)
        left = {query: makings(html) for query, html in explored.screens.items()}
        if which == "console" and not seen:
            left["view=player&at=40"] = {"only looking"}
        while left[query := max(left, key=lambda query: len(left[query] - seen))] - seen:
            # Once the rest of the console has passed, only its middle differs.
            part = "#middle" if seen and which == "console" and "view" not in query else "html"
            page.evaluate(TURN_TO, query)
            for size, scheme, rules in looks(explored.size, in_full=not seen):
                page.set_viewport_size(size["viewport"])
                page.emulate_media(color_scheme=scheme)
                found |= dict.fromkeys(page.evaluate(AUDIT, [part, rules]), (query, size, scheme))
            seen |= left[query]
        page.close()
    assert not found, "\n".join(map(str, found.items()))
