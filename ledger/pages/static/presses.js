// A control takes no press for half a second after it is pressed, appears, moves or changes its
// meaning. So the second half of a double click, or a tap meant for what was there, lands on nothing.
import { all } from "./ask.js";

const REST = 500;
const CONTROLS = "button, summary, a[href], input[type=checkbox], input[type=radio]";
const restsUntil = new WeakMap();
let holds = 0;
let lastPress = { x: 0, y: 0, until: 0 };

export const writes = (control) => control.type === "submit" && Boolean(control.form);
// A form that is on its way is about to be emptied, so it takes nothing more.
const isSent = (control) => Boolean(control.form?.classList.contains("sent"));
const isHeld = (control) => holds > 0 && writes(control);
const resting = (control) => restsUntil.get(control) > performance.now() || isHeld(control) || isSent(control);

function mark() {
  for (const control of all(CONTROLS)) {
    if (!resting(control)) control.removeAttribute("aria-disabled");
    else if (!control.hasAttribute("aria-disabled")) control.setAttribute("aria-disabled", "true");
  }
}

export function rest(controls) {
  for (const control of controls) restsUntil.set(control, performance.now() + REST);
  mark();
  setTimeout(mark, REST + 5);
}

/** What a control would do and where it is; and if it writes, how much of it is uncovered. */
function look(control) {
  const { left, top, width, height } = control.getBoundingClientRect();
  const shows = (part) => control.contains(document.elementFromPoint(left + width / 2, top + height * part));
  const isTick = control.nodeName === "INPUT";
  const meaning = isTick ? [control.name, control.value] : [control.textContent, control.getAttribute("href")];
  const writing = writes(control) ? [control.form.dataset.with, shows(0.15), shows(0.85)] : [];
  return [...meaning, ...writing, Math.round(left), Math.round(top)].join("\n");
}

/** Every change to the page is made through this. */
export function changing(change) {
  const before = new Map(all(CONTROLS).map((control) => [look(control), restsUntil.get(control)]));
  change();
  dispatchEvent(new Event("changed"));
  const changed = all(CONTROLS).filter((control) => {
    const now = look(control);
    if (before.has(now)) restsUntil.set(control, before.get(now));
    return !before.has(now);
  });
  // Whatever a press has uncovered is not what its second half was meant for.
  const { x, y, until } = lastPress;
  const uncovered = performance.now() < until && document.elementFromPoint(x, y)?.closest(CONTROLS);
  rest(uncovered && !resting(uncovered) ? [...changed, uncovered] : changed);
}

/** Nothing can be written while this work is under way. */
export async function holding(work) {
  holds += 1;
  mark();
  try {
    return await work();
  } finally {
    holds -= 1;
    mark();
  }
}

addEventListener("click", (event) => {
  const control = event.target.closest(CONTROLS);
  if (!control) return;
  if (resting(control)) {
    event.preventDefault();
    event.stopImmediatePropagation();
    // A press that is not taken should be seen not to be.
    (control.closest(".chip") ?? control).animate({ opacity: [0.3, 1] }, 250);
    return;
  }
  lastPress = { x: event.x, y: event.y, until: performance.now() + REST };
  rest([control]);
  if (control.matches("summary") && !event.target.closest("a")) {
    event.preventDefault();
    changing(() => control.parentNode.toggleAttribute("open"));
  }
}, true);

// Whoever types or ticks in a form has seen it as it is, and may press its button at once.
addEventListener("input", ({ target }) => {
  const form = target.closest("form");
  for (const button of form ? all("button", form) : []) restsUntil.delete(button);
  mark();
});
addEventListener("beforeinput", (event) => isSent(event.target) && event.preventDefault());

rest(all(CONTROLS));
