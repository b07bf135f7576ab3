// Making the page match fresh HTML without losing focus, typing, or the reader's place.
import { all } from "./ask.js";

export function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return inLocalTime(template.content);
}

export function inLocalTime(within) {
  for (const time of all("time", within)) time.textContent = new Date(time.dateTime).toTimeString().slice(0, 5);
  let last;
  for (const entry of all("#log > li", within)) {
    const day = new Date(entry.querySelector("time").dateTime).toDateString();
    if (day !== last) entry.dataset.day = new Date(day).toLocaleDateString([], { dateStyle: "full" });
    last = day;
  }
  return within;
}

// What the reader has done to a node, as against what the server says of it.
const OWN = ["open", "aria-disabled", "aria-busy"];

export function morph(node, fresh) {
  if (node.nodeType !== Node.ELEMENT_NODE) {
    if (node.data !== fresh.data) node.data = fresh.data;
    return;
  }
  // An entry of the log seldom changes, and holds nothing that is the reader's.
  if (node.nodeName === "LI" && node.isEqualNode(fresh)) return;
  if (node.hasAttribute("data-keep") && node.dataset.empty === fresh.dataset.empty) return;
  if (node.defaultChecked !== fresh.defaultChecked) node.checked = fresh.defaultChecked;
  const chosen = fresh.value;
  copyAttributes(node, fresh);
  fill(node, fresh);
  if (node.hasAttribute("data-place") && node.value !== chosen) node.value = chosen;
}

function copyAttributes(node, fresh) {
  for (const { name } of [...node.attributes]) {
    if (!OWN.includes(name) && !fresh.hasAttribute(name)) node.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (!OWN.includes(name) && node.getAttribute(name) !== value) node.setAttribute(name, value);
  }
}

// What was typed or ticked for one thing must never end up in the control for another.
function identity(node) {
  if (node.nodeType !== Node.ELEMENT_NODE) return node.nodeName;
  const choice = node.matches("option, [type=radio], [type=checkbox]") && node.value;
  const about = node.dataset.key ?? node.dataset.with ?? node.classList[0];
  const [id, name] = [node.getAttribute("id"), node.getAttribute("name")];
  return JSON.stringify([node.nodeName, id, name, choice, about, node.dataset.of]);
}

function fill(parent, fresh) {
  const spare = new Map();
  for (const node of parent.childNodes) {
    const key = identity(node);
    spare.set(key, [...(spare.get(key) ?? []), node]);
  }
  const pairs = [...fresh.childNodes].map((node) => [spare.get(identity(node))?.shift(), node]);
  // Not `node.remove()`: in a form, that may be the field of the same name.
  for (const node of [...spare.values()].flat()) parent.removeChild(node);
  // To move an element would take the focus from it, so the text around it moves instead.
  let next = parent.firstChild;
  for (const [old, node] of pairs) {
    if (old) morph(old, node);
    while (old?.nodeType === Node.ELEMENT_NODE && next !== old && next.nodeType === Node.TEXT_NODE) {
      const text = next;
      next = text.nextSibling;
      text.remove();
    }
    if (old && old === next) next = next.nextSibling;
    else parent.insertBefore(old ?? node, next);
  }
}

/** Safari has no scroll anchoring, so whatever is being read in the log is held in place here. */
export function steadily(change) {
  const [list] = all("#log");
  const scroller = list?.parentNode;
  const top = scroller?.getBoundingClientRect().top;
  const reading = list && list.getBoundingClientRect().top < top;
  const anchor = reading && [...list.children].find((entry) => entry.getBoundingClientRect().bottom > top);
  const before = anchor && anchor.getBoundingClientRect().top;
  change();
  if (anchor?.isConnected) scroller.scrollBy(0, anchor.getBoundingClientRect().top - before);
  else if (reading && !list.isConnected) scroller.scrollTo(0, 0);
}
