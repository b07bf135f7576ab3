// What is said of a press: beside its control, on screen, and only for as long as it is so.
import { $, headShown, on } from "./ask.js";
import { parse } from "./morph.js";
import { changing } from "./presses.js";

const GAP = 6;
const notice = $("notice");
let shown = null;

/**
 * Without a `control`, it goes in the corner. With a `head`, it is of the record up to that entry,
 * and goes when that has moved on.
 */
export function say({ html, text, control, head = Infinity, refused = false }) {
  changing(() => {
    shown = { control, head };
    const said = html ? parse(html) : Object.assign(document.createElement("p"), { textContent: text });
    notice.firstChild.replaceChildren(said);
    const warns = notice.firstChild.querySelector(":scope > .caution");
    Object.assign(notice, { hidden: false, className: refused ? "refused" : warns ? "warning" : "" });
  });
}

export function complain(error, control) {
  const { notice: html, head = headShown() } = error.reply ?? {};
  say({ html, text: error.message, control, head, refused: true });
}

function hide() {
  shown = null;
  notice.hidden = true;
  notice.firstChild.replaceChildren();
}

export const dismiss = () => shown && changing(hide);
/** The control that the notice is about. */
export const subject = () => shown?.control;

function position() {
  const [width, height] = [document.documentElement.clientWidth, window.visualViewport?.height ?? innerHeight];
  notice.style.maxHeight = `${height * 0.7}px`;
  const own = notice.getBoundingClientRect();
  const corner = { left: width, top: height - 50, bottom: height };
  const beside = shown.control?.isConnected ? shown.control.getBoundingClientRect() : corner;
  const top = beside.bottom + GAP + own.height <= height ? beside.bottom + GAP : beside.top - GAP - own.height;
  const within = (wanted, most) => `${Math.max(GAP, Math.min(wanted, most - GAP))}px`;
  Object.assign(notice.style, { left: within(beside.left, width - own.width), top: within(top, height - own.height) });
}

addEventListener("drawn", () => shown && headShown() > shown.head && hide());
for (const type of ["changed", "resize", "scroll", "toggle"]) addEventListener(type, () => shown && position(), true);
addEventListener("keydown", ({ key }) => key === "Escape" && dismiss());
on("click", "#notice .dismiss", dismiss);
on("input", "#screen", dismiss);
