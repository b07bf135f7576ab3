// The player's page: its tabs and panels, and what ties the rest together.
import { $, ask, oneAtATime } from "../shared/ask.js";
import { live } from "../shared/live.js";
import { startLog } from "../shared/log.js";
import { fill, parse, steadily } from "../shared/morph.js";
import { checkAll } from "./alarms.js";
import { keepReceipt } from "./kept.js";
import { startProof } from "./proof.js";
import { startRolling } from "./rolling.js";

const scroller = document.documentElement;
const receipt = () => $("receipt").textContent;

function complain(error) {
  Object.assign($("trouble"), { textContent: error.message, hidden: false });
}

function choose(chosen) {
  for (const tab of document.querySelectorAll("nav button")) {
    tab.setAttribute("aria-pressed", tab === chosen);
    $(tab.getAttribute("aria-controls")).hidden = tab !== chosen;
  }
  if (!$("luck").hidden) ask("/luck").then((html) => $("luck").replaceChildren(parse(html)), checkLink);
}

const refresh = oneAtATime(async () => {
  const panels = await ask("/panels").catch((error) => (checkLink(error), Promise.reject(error)));
  const had = new Set([...$("calls").children].map((call) => call.dataset.key));
  // The receipt is kept before any call that it covers can be answered.
  keepReceipt(($("receipt").textContent = panels.receipt));
  steadily($("log"), scroller, () => {
    for (const [id, html] of Object.entries(panels.html)) fill($(id), parse(html));
  });
  if ([...$("calls").children].some((call) => !had.has(call.dataset.key))) $("result").hidden = true;
  document.title = panels.title;
  witness(panels.witness);
  checkAlarms().catch(() => {});
});
const checkAlarms = oneAtATime(() => checkAll(receipt()));
const quietly = () => refresh().catch(() => {});

const log = startLog(scroller, complain);
const witness = startRolling({ refresh, receipt, complain });
startProof({ complain, refresh });
const checkLink = live({
  channel: "players",
  news: (message) => (log.add(message), quietly()),
  resync: () => (($("trouble").hidden = true), log.load().catch(() => {}), quietly()),
  ended: () => {
    $("calls").replaceChildren();
    for (const button of $("sheet").querySelectorAll("button")) button.disabled = true;
  },
});
// Another tab's stream does not end with this tab's link.
setInterval(quietly, 30_000);

addEventListener("linked", () => choose(document.querySelector("nav button")));
addEventListener("click", ({ target }) => {
  if (target.matches("nav button")) choose(target);
  if (target.id === "trouble") target.hidden = true;
});
$("log").addEventListener("submit", async ({ target: form }) => {
  form.inert = $("trouble").hidden = true;
  await ask(`/api/entries/${form.dataset.id}/dispute`, { why: form.why.value }).then(() => form.reset(), complain);
  form.inert = false;
});
