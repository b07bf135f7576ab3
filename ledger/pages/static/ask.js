// Requests to the page's own link. Whatever goes wrong comes out as a sentence.
export const link = location.pathname;
export const $ = (id) => document.getElementById(id);
export const all = (selector, within = document) => [...within.querySelectorAll(selector)];
/** The last entry that the screen knows of. */
export const headShown = () => Number($("screen").dataset.head);
/** On a touch screen, to focus a box would bring up the keyboard over what there is to pick. */
export const hasMouse = () => matchMedia("(pointer: fine)").matches;

const hex = (byte) => byte.toString(16).padStart(2, "0");
export const random = (bytes) => Array.from(crypto.getRandomValues(new Uint8Array(bytes)), hex).join("");

/** Where the user is in the page. It goes with every request, so the view and the moment do too. */
export const place = new URLSearchParams(location.search);

/** The server said no, so nothing was written. After any other error, nobody knows. */
export class Refusal extends Error {
  constructor(reply, status) {
    super(status === 404 ? $("link").dataset.ended : reply.detail);
    Object.assign(this, { reply, status });
  }
}

/** `as` is how the answer is read: "json", "text" or "blob". */
export async function fetched(path, { body, query = {}, as = "json", seconds = 10 } = {}) {
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), seconds * 1000);
  const how = body && { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  try {
    const url = `${link}${path}?${new URLSearchParams([...place, ...Object.entries(query)])}`;
    const response = await fetch(url, { ...how, signal: patience.signal });
    if (response.ok) return { answer: await response[as](), headers: response.headers };
    const reply = await response.json();
    // Without a detail it came from a proxy, and says nothing of the link or the command.
    throw reply.detail ? new Refusal(reply, response.status) : new Error();
  } catch (error) {
    throw error instanceof Refusal ? error : new Error("No answer came from the GM's computer.");
  } finally {
    clearTimeout(timer);
  }
}

export const ask = async (path, how) => (await fetched(path, how)).answer;

export function save(blob, download) {
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download }).click();
}

/** However often it is asked for, the work runs once at a time, and once more if it was asked meanwhile. */
export function oneAtATime(work) {
  let last = Promise.resolve();
  let next = null;
  function start() {
    next = null;
    return work();
  }
  return () => {
    if (!next) last = next = last.then(start, start);
    return next;
  };
}

/** Handles an event on whatever matches, now or later. */
export function on(type, selector, handle) {
  addEventListener(type, (event) => {
    const node = event.target.closest?.(selector);
    if (node) handle(node, event);
  });
}
