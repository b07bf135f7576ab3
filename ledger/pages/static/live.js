// Hearing of changes. The stream beats each second; whenever it does not, the page polls instead.
import { $, Refusal, ask, link, place, random } from "./ask.js";
import { recover } from "./giving.js";
import { changing } from "./presses.js";
import { foreshadow, refresh } from "./screen.js";

const MISSED_BEAT = 1_700;
const POLL = 1_000;
// A stream that was cut comes back with the server. One that went silent is being buffered.
const RETRY = { cut: 2_000, silent: 30_000 };
const STATUS = { live: "Live", polling: "Updating each second", lost: "Reconnecting… This may be out of date." };

let stream = null;
let beating = false;
let silence;
let listenAt = 0;
let ended = false;

function status(state, text = STATUS[state]) {
  if (ended || (document.body.dataset.link === state && $("link").textContent === text)) return;
  ended = state === "ended";
  changing(() => {
    document.body.dataset.link = state;
    $("link").textContent = text;
  });
}

function trouble(error) {
  if (error.status === 404) status("ended", error.message);
  else status("lost", error instanceof Refusal ? error.message : STATUS.lost);
}

async function hear({ pulse, entries = [] }) {
  try {
    if (pulse !== $("screen").dataset.pulse) foreshadow(entries);
    await refresh(pulse);
    status(beating ? "live" : "polling");
    await recover();
  } catch (error) {
    trouble(error);
  }
}

/** All the tabs of one browser go by one name, so that their streams do not use up its connections. */
function browser() {
  try {
    return (localStorage.browser ??= random(8));
  } catch {
    return "";
  }
}

function drop(wait) {
  clearTimeout(silence);
  stream.close();
  stream = null;
  beating = false;
  listenAt = Date.now() + wait;
  poll();
}

function listen() {
  const expectBeat = () => {
    clearTimeout(silence);
    silence = setTimeout(() => drop(beating ? RETRY.cut : RETRY.silent), MISSED_BEAT);
  };
  const query = new URLSearchParams({ view: place.get("view") ?? "gm", browser: browser() });
  stream = new EventSource(`${link}/events?${query}`);
  stream.onerror = () => drop(RETRY.cut);
  stream.onmessage = ({ data }) => {
    beating = true;
    expectBeat();
    hear(JSON.parse(data));
  };
  expectBeat();
}

let polling = false;
async function poll() {
  if (ended || beating || polling) return;
  polling = true;
  try {
    hear(await ask("/pulse", { seconds: 3 }));
    if (!stream && Date.now() >= listenAt) listen();
  } catch (error) {
    trouble(error);
    listenAt = 0;
  }
  polling = false;
}

export function live() {
  listen();
  setInterval(poll, POLL);
}
