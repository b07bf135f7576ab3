"""However a control is pressed, it makes one command. A refusal of it is seen beside it."""

import json

import pytest
from playwright.sync_api import expect

from ledger.web import forms
from tests.serve.controls import WRITING, set_up, turn_to

# Each later press lands on whatever is at that spot by then. One that comes late is left out.
BURST = """async (button) => {
    const { left, top, width, height } = button.getBoundingClientRect(), began = performance.now();
    const press = () => document.elementFromPoint(left + width / 2, top + height / 2)
        .dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true, detail: 1 }));
    press();
    const working = button.hasAttribute("aria-busy");
    for (const gap of [50, 150, 300, 450]) {
        await new Promise((done) => setTimeout(done, began + gap - performance.now()));
        if (performance.now() - began < 495) press();
    }
    return working;
}"""
BY_PHONES_ALONE = {"Witness"}


class Trial:
    def __init__(self, page, explored):
        self.page, self.explored, self.replies = page, explored, []
        page.on("response", lambda it: it.request.method == "POST" and self.replies.append(it))

    def ready(self, query, place):
        self.explored.moment.restore()
        self.page.evaluate("localStorage.clear()")  # Or a phone would say what has been done.
        turn_to(self.page, query)
        self.replies.clear()
        button = self.page.locator(WRITING).nth(place).element_handle()
        set_up(button)
        return button

    def press(self, button):
        """As soon as it takes a press, if it is still there."""
        click = "it => !it.isConnected || (!it.ariaDisabled && (it.click(), true))"
        self.page.wait_for_function(click, arg=button, polling=20)

    def settled(self):
        expect(self.page.locator("[aria-busy]")).to_have_count(0)
        self.page.evaluate("() => new Promise((done) => setTimeout(done))")

    def taken(self):
        """The presses that the server took as new."""
        writes = (it for it in self.replies if it.ok and "/odds" not in it.url)
        fresh = (it.request.post_data_json["key"] for it in writes if not it.json()["again"])
        return len({key.rstrip("+") for key in fresh})

    def in_a_burst(self, control):
        """Returns the first screen on which it is not refused."""
        for query, place in sorted(control.found, key=lambda it: -len(it[0])):
            working = self.ready(query, place).evaluate(BURST)
            self.settled()
            if self.taken():
                assert working, "something shows while it is under way"
                return query, place
        pytest.fail(
            f"{control.name} is always refused: {self.page.locator('#notice').inner_text()}"
        )

    def refused(self, button):
        def spoil(route):
            spoilt = route.request.post_data_json | {"fields": [["dice", "twelve " * 5]]}
            route.continue_(post_data=json.dumps(spoilt))

        self.page.route(is_a_write, spoil, times=1)
        self.press(button)
        notice = self.page.locator("#notice")
        expect(notice).to_contain_text("not a whole number")
        expect(notice).to_be_in_viewport(ratio=1)
        self.settled()
        said, pressed = notice.bounding_box(), button.bounding_box()
        gaps = (
            said["y"] - pressed["y"] - pressed["height"],
            pressed["y"] - said["y"] - said["height"],
        )
        assert 0 <= max(gaps) < 12

    def with_its_reply_lost(self, button):
        self.page.route(is_a_write, lambda route: (route.fetch(), route.abort()), times=1)
        set_up(button)
        self.press(button)
        expect(self.page.locator("#notice")).to_contain_text("cannot be recorded twice")
        self.settled()
        self.press(button)
        self.settled()


def is_a_write(url):
    return url.partition("?")[0].endswith(("/do", "/line", "/links"))


@pytest.mark.parametrize(("which", "share"), [("console", 0), ("console", 1), ("phone", None)])
def test_each_control_writes_once_however_it_is_pressed(explore, join, which, share):
    given = set()
    for explored in explore(which):
        page = join(explored.link, **explored.size)
        # The page would find out by itself that the press had arrived, and so spare the second.
        page.route("**/given/**", lambda route: route.fulfill(json=False))
        trial = Trial(page, explored)
        given.update(word for control in explored.controls for word in control.name.split())
        for control in explored.controls[share :: 1 if share is None else 2]:
            writes = int("/links" not in control.name)
            where = trial.in_a_burst(control)
            assert (trial.taken(), explored.moment.intents()) == (1, writes), control.name

            button = trial.ready(*where)
            trial.refused(button)
            trial.with_its_reply_lost(button)
            assert explored.moment.intents() == writes, control.name
            assert trial.taken() <= (which == "phone"), control.name  # The word for a lost call.
        page.close()
    if which == "console":
        every = {kind.__name__ for kind in forms.KINDS}
        assert every - given == BY_PHONES_ALONE, "each command has a control"
