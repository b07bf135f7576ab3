"""The page in a real browser, at a phone's size. CAMPAIGN_TEST_SHOTS keeps pictures of it."""

import os
import re
from pathlib import Path

from playwright.sync_api import expect

expect.set_options(timeout=15_000)

PHONE = {"viewport": {"width": 360, "height": 640}}
LAPTOP = {"viewport": {"width": 1366, "height": 650}}

WATCH_PRESSES = """addEventListener("click", ({ target }) => {
    window.pressedTooSoon = Boolean(target.closest("[aria-disabled]"));
}, true);"""


def shot(page, name):
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    if folder := os.environ.get("CAMPAIGN_TEST_SHOTS"):
        page.wait_for_timeout(600)  # Until its controls take presses again.
        page.screenshot(path=Path(folder, f"{name}.png"), animations="disabled")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def _click(control):
    """A redraw may set it resting just as the pointer comes down. A user then presses again."""
    control.click()
    while control.page.evaluate("window.pressedTooSoon"):
        control.click()


def press(within, name):
    _click(button(within, name))


def roll(within):
    _click(within.locator("button.roll").first)


def fill(within, **fields):
    for label, value in fields.items():
        within.get_by_label(label.replace("_", " "), exact=True).filter(visible=True).fill(value)


def tick(within, label):
    _click(within.locator(".chip:visible").filter(has_text=re.compile(rf"^\s*{label}\b")).first)


def says(page, text):
    expect(page.locator("#notice")).to_contain_text(text)
    expect(page.locator("#notice")).to_be_in_viewport(ratio=1)


def download(page, name):
    with page.expect_download() as started:
        press(page, name)
    started.value.save_as(started.value.suggested_filename)
    return Path(started.value.suggested_filename)


def downloads(page):
    press(page, "Proof")
    download(page, "The players' archive")
    download(page, "Save my receipts")
    return "verify players.jsonl --receipt-file receipts.json"
