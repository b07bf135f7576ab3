// The screen is what the server makes of the record and of the user's place in the page. Nothing
// here changes it but by asking for it again, so it is always what a fresh load would show.
import { $, all, ask, hasMouse, link, on, oneAtATime, place } from "./ask.js";
import { inLocalTime, morph, parse, steadily } from "./morph.js";
import { complain, dismiss } from "./notice.js";
import { changing, holding } from "./presses.js";

let drawnFor = place.toString();
let paused = Promise.resolve();

function draw(change) {
  changing(() => steadily(() => {
    change();
    dispatchEvent(new Event("drawn"));
  }));
}

let wanted = null;

const redraw = oneAtATime(async () => {
  await paused;
  const asked = place.toString();
  if (asked === drawnFor && wanted === $("screen").dataset.pulse) return; // The one before has brought it.
  const html = await ask("/screen", { as: "text", seconds: 60 });
  if (asked !== place.toString()) return; // Another is on its way.
  draw(() => morph($("screen"), parse(html).firstElementChild));
  document.title = $("screen").dataset.title;
  if (asked !== drawnFor) history.replaceState(null, "", asked ? `${link}?${asked}` : link);
  drawnFor = asked;
});

/** With a `pulse`, only if the screen is not already as of that. */
export function refresh(pulse = null) {
  wanted = pulse;
  return redraw();
}

/** The screen stays still under a command, and is drawn once when that is over. */
export function still(work) {
  const done = work();
  paused = done.catch(() => {});
  return done;
}

/** New entries come with the news, a moment before the screen that has them. */
export function foreshadow(entries) {
  if (!entries.length || !$("log")?.hasAttribute("data-live")) return;
  draw(() => {
    for (const entry of entries.map((html) => parse(html).firstElementChild)) if (!$(entry.id)) $("log").prepend(entry);
  });
}

/** Each name is given a value, a list of them, or null for none. */
export function move(changes) {
  for (const [name, values] of Object.entries(changes)) {
    place.delete(name);
    for (const value of [values ?? []].flat().filter((value) => value !== "")) place.append(name, value);
  }
}

export async function go(changes, control) {
  dismiss();
  move(changes);
  try {
    await holding(() => refresh());
  } catch (error) {
    for (const name of [...place.keys()]) place.delete(name);
    for (const [name, value] of new URLSearchParams(drawnFor)) place.append(name, value);
    complain(error, control);
  }
}

on("click", "[data-go]", async (button) => {
  await go(JSON.parse(button.dataset.go), button);
  const isTyping = document.activeElement.matches("input:not([type=radio]):not([type=checkbox])");
  if (hasMouse() && !isTyping) all("[data-next]").find((field) => field.offsetParent)?.focus();
});
on("click", "a[href^='#e']", (anchor, event) => {
  event.preventDefault();
  go({ entry: anchor.hash.slice(2) }, anchor);
});
on("input", "[data-place]", (field) => {
  const isNow = field.type === "range" && field.value === field.max;
  go({ ...JSON.parse(field.dataset.place), [field.name]: isNow ? null : field.value }, field);
});

export function start() {
  draw(() => inLocalTime(document));
  if (/^#e\d+$/.test(location.hash)) go({ entry: location.hash.slice(2) });
}
