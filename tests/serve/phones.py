"""The page in a real browser, at a phone's size. CAMPAIGN_TEST_SHOTS keeps pictures of it."""

import os
from pathlib import Path

from playwright.sync_api import expect

expect.set_options(timeout=15_000)


def shot(page, name):
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    if folder := os.environ.get("CAMPAIGN_TEST_SHOTS"):
        page.screenshot(path=Path(folder, f"{name}.png"), animations="disabled")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def download(page, link):
    with page.expect_download() as started:
        page.locator(link).click()
    started.value.save_as(started.value.suggested_filename)


def downloads(page):
    button(page, "Proof").click()
    download(page, "#receipts")
    download(page, "#archive")
    return "verify players.jsonl --receipt-file receipts.json"
