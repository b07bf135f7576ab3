// Bringing a page up to date without losing focus, typing, or the reader's place.
export function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  for (const time of template.content.querySelectorAll("time")) {
    time.textContent = new Date(time.dateTime).toTimeString().slice(0, 5);
  }
  return template.content;
}

// What the reader has done to a node, as against what the server says of it.
const OWN = new Set(["open", "inert", "data-day"]);

export function morph(node, fresh) {
  if (node.nodeType !== Node.ELEMENT_NODE) {
    if (node.data !== fresh.data) node.data = fresh.data;
    return;
  }
  if (node.hasAttribute("data-keep")) return;
  for (const { name } of [...node.attributes]) if (!OWN.has(name) && !fresh.hasAttribute(name)) node.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  fill(node, fresh);
}

export function fill(parent, fresh) {
  const key = (node) => `${node.nodeName} ${node.id ?? ""} ${node.dataset?.key ?? ""}`;
  const spare = new Map();
  for (const node of parent.childNodes) spare.set(key(node), [...(spare.get(key(node)) ?? []), node]);
  const pairs = [...fresh.childNodes].map((node) => [spare.get(key(node))?.shift(), node]);
  for (const node of [...spare.values()].flat()) node.remove();
  pairs.forEach(([old, node], place) => {
    if (old) morph(old, node);
    if (parent.childNodes[place] !== (old ?? node)) parent.insertBefore(old ?? node, parent.childNodes[place] ?? null);
  });
}

// Safari has no scroll anchoring, so whatever the reader is looking at is held in place here.
export function steadily(list, scroller, change) {
  const top = Math.max(0, scroller.getBoundingClientRect().top);
  const reading = list.getBoundingClientRect().top < top;
  const inSight = [...list.children].filter((node) => {
    const box = node.getBoundingClientRect();
    return box.bottom > top && box.top < innerHeight;
  });
  const anchor = inSight.find((node) => node.querySelector("details[open]")) ?? (reading && inSight[0]);
  const before = anchor && anchor.getBoundingClientRect().top;
  change();
  if (anchor?.isConnected) scroller.scrollBy(0, anchor.getBoundingClientRect().top - before);
}
