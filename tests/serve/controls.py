"""Finding every screen and every control of a page, with no list of them to keep up."""

import json
import shutil
import time
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlencode

import lxml.html

from ledger import Answer
from tests.conftest import TARGET21
from tests.fights.conftest import FIGHTERS

BOSS_FIGHT = f"""{FIGHTERS}\
character add Pip --ac 12 --hp 9 --tool picks
character add Lurker --npc --hp 9
character add Imp --npc --count 2 --hp 5
session start "The barrow"
check Tor str --dc 25 --task "the stone door" --dice 2
contest Mira:dex Tor --dice 9,4
check Wight stealth --dc 12 --secret
condition add Tor fatigue
inspiration grant Tor
circumstance add bless --for Mira --on attacks --mod +1d4
damage Pip 9
initiative Mira Pip Wight Tor Lurker Ogre --hidden Lurker --dice 19,17,15,12,9,3
save Mira,Tor dex --dc 12 --dice 15,3
attack Mira Ogre --dice 15,2
dispute open last --by Tor --why "it had cover"
check Mira perception --dc 12 --call"""
DYING = f"""{FIGHTERS}\
initiative Tor Mira Ogre --dice 19,9,3
damage Mira 30
turn next"""
DEFENCE = f"""{TARGET21}\
settings player-rolls=off
contest Dave:str Richard --dice 14"""
SCENES = {"fight": (BOSS_FIGHT, "Mira"), "dying": (DYING, "Mira"), "target21": (DEFENCE, "Richard")}
"""Between them they bring up every control. Each comes with whose phone to try."""

REAL_DICE = Answer(dice=[9])
SAMPLES = {
    "dc": "12", "why": "as agreed", "amount": "3", "label": "fog", "text": "Rain.", "new": "Zed",
    "expression": "2d6", "to": "4", "raised_by": "Tor", "name": "Quill", "mods": "+2", "hp": "44",
    "line": "roll d6", "bonus": "3", "condition": "cursed", "outcome": "4",
}  # fmt: skip


@dataclass
class Control:
    """A button that writes, and each screen that has it, with its place among such buttons."""

    name: str
    found: list[tuple[str, int]] = field(default_factory=list)


WRITING = "#screen form button:not([type])"


def _shape(place):
    """Screens of one shape have the same controls, but for whom they are about."""
    if "entry" in place:
        return "entry", place["entry"][0]
    if "panel" in place:
        return "panel", place["panel"][0], *place.get("of", ())
    if "start" in place:
        return "start", place["start"][0], "using" in place, "target" in place
    who, doing = place.get("who", ()), [*place.get("do", ()), *place.get("tab", ())]
    return *doing, min(len(who), 2) if doing else (*who[:2][-1:], len(who) > 1), "target" in place


def _onwards(html, place):
    changes = [json.loads(data) for data in html.xpath("//@data-go")]
    changes += [{box.name: "2d6"} for box in html.xpath("//*[@id='tray']//input[@data-place]")]
    kinds = {entry.get("class"): entry.get("id")[1:] for entry in html.xpath("//*[@id='log']/li")}
    disputed = html.xpath("//*[@id='owed']//a/text()")
    changes += [{"entry": n.lstrip("#")} for n in (*kinds.values(), *disputed)]
    for change in changes:
        if change.keys().isdisjoint(("at", "before")):
            there = place | {
                name: [str(it) for it in (value if isinstance(value, list) else [value]) if it]
                for name, value in change.items()
            }
            yield {name: values for name, values in there.items() if values}


def screens(get, **start):
    """Each screen that presses lead to, by its query. `get` fetches one."""
    queue, seen, found = [{name: [value] for name, value in start.items()}], set(), {}
    for place in queue:
        if _shape(place) not in seen:
            seen.add(_shape(place))
            query = urlencode(place, doseq=True)
            found[query] = lxml.html.fromstring(get(query))
            queue += _onwards(found[query], place)
    return found


def buttons(html):
    return html.xpath("//form//button[not(@type)]")


def form_of(button):
    return next(button.iterancestors("form"))


def controls(found):
    """The buttons that write, told apart by what they send."""
    by_name = {}
    for query, html in found.items():
        for place, button in enumerate(buttons(html)):
            if not button.xpath("ancestor::*[@hidden or @class='behind']"):
                form = form_of(button)
                fixed = json.loads(form.get("data-with", "{}"))
                parts = [form.get("data-post"), fixed.get("do"), fixed.get("kind")]
                parts += [*sorted(fixed.keys() - {"do", "kind"}), button.get("data-with")]
                name = " ".join(filter(None, parts))
                by_name.setdefault(name, Control(name)).found.append((query, place))
    return list(by_name.values())


def fetcher(client):
    def get(query):
        while (response := client.get(f"screen?{query}")).status_code == 429:
            time.sleep(0.1)
        assert response.status_code == 200, query
        return response.text

    return get


def turn_to(page, query):
    """As a fresh load would have it, in a fraction of the time."""
    page.evaluate(
        """async (query) => {
        const from = (name) => import(new URL(`../static/shared/${name}.js`, location));
        const [{ place }, { go }] = await Promise.all([from("ask"), from("screen")]);
        for (const name of [...place.keys()]) place.delete(name);
        for (const [name, value] of new URLSearchParams(query)) place.append(name, value);
        for (const form of document.querySelectorAll("#screen form")) form.replaceWith();
        await go({});
    }""",
        query,
    )


def set_up(button):
    """Fill in its form as a user would, with something of each thing that it asks for."""
    button.evaluate(
        """(button, samples) => {
        button.closest("details")?.setAttribute("open", "");
        const fields = [...button.form.elements].filter((it) => it.name && it.checkVisibility());
        const ticked = (name) => fields.some((it) => it.name === name && it.checked);
        for (const it of fields) {
            const name = /(\\w+)(\\[.*)?$/.exec(it.name)[1];
            if (it.type === "radio" || it.type === "checkbox") {
                it.checked ||= (it.type === "radio" || /^names?$/.test(name)) && !ticked(it.name);
            } else if (it.options) {
                if (it.dataset.needs || /settings|character/.test(name)) it.selectedIndex = 1;
            } else if (!it.value && name in samples && !it.dataset.whose) it.value = samples[name];
        }
        button.form.dispatchEvent(new Event("input", { bubbles: true }));
        button.scrollIntoView({ block: "nearest" });
    }""",
        SAMPLES,
    )


def put_in_place(ledger, place):
    Path(shutil.copy(ledger, "again.db")).replace(place)


class Moment:
    """A ledger's file as it stands, to be put back under the server."""

    def __init__(self, table):
        self.table, self.kept = table, shutil.copy(table.db, "moment.db")
        self.head = table.campaign.updates().upto

    def restore(self):
        put_in_place(self.kept, self.table.db)

    def intents(self):
        """The commands since. A call and the answer that a phone then gives it are one."""
        history = self.table.campaign._history()
        events = [it.event for it in history.fetch(range(self.head + 1, history.upto + 1))]
        firsts = {event.cmd: event for event in reversed(events)}.values()
        answers = [it for it in firsts if it.tag() in ("dice", "word") and it.call > self.head]
        return len(firsts) - len(answers)
