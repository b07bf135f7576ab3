const $ = (id) => document.getElementById(id);
const link = location.pathname;
const character = Number(document.body.dataset.character);
let receipt = document.body.dataset.receipt;

// What this browser keeps, for `campaign verify`. It is read afresh, since two tabs may share it.
const shelf = `campaign-ledger:${receipt.split(":")[0]}:${character}`;
const kept = () => JSON.parse(localStorage.getItem(shelf)) ?? { receipts: [], words: [] };
function keep(change) {
  const all = kept();
  change(all);
  localStorage.setItem(shelf, JSON.stringify(all));
}

function keepReceipt(newest) {
  $("receipt").textContent = receipt = newest;
  // A later receipt from a rewritten ledger must not replace the one that would expose it.
  keep((all) => {
    if (!all.receipts.includes(newest)) all.receipts.push(newest);
    // Storage is small, so the older ones are thinned out.
    if (all.receipts.length > 2000) all.receipts = all.receipts.filter((_, i) => i % 2 || i > 1500);
  });
}

async function ask(path, body) {
  const how = body && {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
  };
  const response = await fetch(link + path, how).catch(() => {
    throw new Error("The GM's computer cannot be reached. Try again.");
  });
  const value = await response.json();
  if (!response.ok) throw Object.assign(new Error(value.detail), { status: response.status });
  return value;
}

function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  for (const time of template.content.querySelectorAll("time")) localise(time);
  return template.content;
}

function localise(time) {
  time.textContent = new Date(time.dateTime).toTimeString().slice(0, 5);
}

// An entry that is already there is replaced, so that nothing can show twice.
function show(html, fresh) {
  const entry = parse(html).firstElementChild;
  const number = (node) => Number(node.id.slice(1));
  const old = $(entry.id);
  entry.classList.toggle("fresh", fresh);
  if (old) {
    const typed = old.querySelector(".dispute input")?.value;
    old.replaceWith(entry);
    if (old.querySelector("details[open]")) Object.assign(entry.querySelector("details"), { open: true, typed });
    return;
  }
  const below = [...$("log").children].find((other) => number(other) < number(entry));
  // A change to something older than the page has loaded comes with "Earlier".
  if (below || !fresh) $("log").insertBefore(entry, below ?? null);
}

async function refreshPanels() {
  const panels = await ask("/panels");
  $("sheet").replaceChildren(parse(panels.sheet));
  // A call that is still waiting is left alone: its player may be typing into it.
  const waiting = [...parse(panels.calls).children];
  const among = (forms, form) => [...forms].some((it) => it.dataset.nonce === form.dataset.nonce);
  for (const form of [...$("calls").children]) if (!among(waiting, form)) form.remove();
  for (const form of waiting.filter((it) => !among($("calls").children, it))) {
    $("calls").append(form);
    form.scrollIntoView({ block: "nearest" });
  }
  keepReceipt(panels.receipt);
  await checkWords();
}

let refreshing = Promise.resolve();
let queued = false;
function refresh() {
  if (queued) return;
  queued = true;
  refreshing = refreshing.then(() => ((queued = false), refreshPanels())).catch(() => {});
}

function wordFor(form) {
  const nonce_entry = Number(form.dataset.nonce);
  // Once a word has left this phone the GM may know its dice, so a retry sends the same one.
  const earlier = kept().words.find((it) => it.nonce_entry === nonce_entry);
  if (earlier) return earlier.word;
  keepReceipt(receipt);
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  const word = [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
  keep((all) => all.words.push({ receipt, roll: Number(form.dataset.id), nonce_entry, word }));
  return word;
}

async function checkWords() {
  const alarms = [];
  for (const sent of kept().words.filter((it) => !it.settled)) {
    const roll = await ask(`/api/entries/${sent.roll}`).catch((error) => {
      if (error.status !== 404) throw error;
    });
    const settle = () => keep((all) => (all.words.find((it) => it.word === sent.word).settled = true));
    if (roll?.results?.some((it) => it.word === sent.word)) {
      settle();
    } else if (!$("calls").querySelector(`[data-nonce="${sent.nonce_entry}"]`)) {
      const alarm = document.createElement("p");
      alarm.textContent = `Roll #${sent.roll} was NOT made with the word that this phone sent. Do not trust it: download your receipts under Proof, and tell the table.`;
      // The word stays in the file, so the audit will still say so.
      const onclick = () => (settle(), alarm.remove());
      alarm.append(Object.assign(document.createElement("button"), { textContent: "I have told them", onclick }));
      alarms.push(alarm);
    }
  }
  $("alarms").replaceChildren(...alarms);
}

function complain(error) {
  Object.assign($("trouble"), { textContent: error.message, hidden: false });
}
addEventListener("unhandledrejection", (event) => (event.preventDefault(), complain(event.reason)));

// While a form is being sent, a second tap does nothing.
async function send(form, path, body) {
  if (form.inert) return;
  form.inert = $("trouble").hidden = true;
  try {
    await ask(`/api/entries/${form.dataset.id}/${path}`, body());
    form.remove();
    if (path === "answer") choose(document.querySelector("nav button"));
  } catch (error) {
    complain(error);
    form.inert = false;
  }
  refresh();
}

function choose(chosen) {
  for (const tab of document.querySelectorAll("nav button")) {
    tab.setAttribute("aria-pressed", tab === chosen);
    $(tab.getAttribute("aria-controls")).hidden = tab !== chosen;
  }
}

addEventListener("click", async ({ target }) => {
  const form = target.closest(".call");
  if (target.matches("nav button")) choose(target);
  if (target.name === "word") send(form, "answer", () => ({ word: wordFor(form) }));
  if (target.name === "decline") send(form, "answer", () => ({ decline: true }));
  if (target.id === "trouble") target.hidden = true;
  if (target.id === "receipts") {
    target.href = URL.createObjectURL(new Blob([JSON.stringify({ character, ...kept() }, null, 1)]));
  }
  if (target.id === "earlier") {
    for (const html of await ask(`/earlier?before=${$("log").lastElementChild.id.slice(1)}`)) show(html, false);
    target.hidden = Boolean($("e1"));
  }
});

addEventListener("submit", (event) => {
  const form = event.target;
  event.preventDefault();
  if (form.matches(".dispute")) {
    const why = form.why.value;
    form.reset();
    send(form, "dispute", () => ({ why })).then(() => form.isConnected && (form.why.value = why));
  } else {
    const dice = [...form.querySelectorAll("input")].map((input) => input.valueAsNumber);
    send(form, "answer", () => ({ dice }));
  }
});

$("log").addEventListener("toggle", async ({ target }) => {
  if (!target.open) return;
  const story = parse(await ask(`/story/${target.closest("li").id.slice(1)}`));
  story.querySelector("input").value = target.typed ?? "";
  target.replaceChildren(target.querySelector("summary"), story);
}, true);

let after = document.body.dataset.upto;
function listen() {
  const events = new EventSource(`${link}/events?after=${after}`);
  const say = (textContent, className) => Object.assign($("link"), { textContent, className });
  events.onopen = () => {
    say("Live", "success");
    $("trouble").hidden = true;
    refresh();
  };
  events.onmessage = (event) => {
    after = event.lastEventId;
    for (const html of JSON.parse(event.data)) show(html, true);
    refresh();
  };
  // The browser gives up for good on some errors, so the retrying is done here.
  events.onerror = async () => {
    events.close();
    say("Reconnecting…", "waiting");
    const me = await ask("/api/me").catch((error) => error);
    if (me.status === 404) say("This link has ended. Ask the GM for a new one.", "failure");
    else if (Number(me.receipt?.split(":")[1]) < after) say("The ledger is shorter than it was. Check it under Proof.", "failure");
    else setTimeout(listen, 1000);
  };
}

$("archive").href = `${link}/api/archive`;
document.querySelectorAll("time").forEach(localise);
listen();
