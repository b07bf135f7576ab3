// The console: its panels, the view and moment that it shows, and the forms that give commands.
import { $, ask, oneAtATime } from "../shared/ask.js";
import { live } from "../shared/live.js";
import { startLog } from "../shared/log.js";
import { fill, parse } from "../shared/morph.js";
import { choose, chosen, target } from "./cast.js";
import { update } from "./composer.js";
import { open } from "./dialogs.js";
import { complain, give, put, read, say, state } from "./giving.js";
import "./typing.js";

const slider = $("lens").at;
let at = null;
let current;
let greeted = false;
const lens = () => ({ ...(at && { at }), ...($("lens").view.checked && { view: "player" }) });

function freeze() {
  const { view } = lens();
  for (const control of document.querySelectorAll(".writes")) control.inert = Boolean(at || view);
  $("looking").hidden = !(at || view);
  $("looking").firstChild.textContent = `The table${view ? " as the players see it" : ""}${at ? `, as it stood at #${at}` : ""}.`;
}

const refresh = oneAtATime(async () => {
  const panels = await ask(`/panels?${new URLSearchParams(lens())}`, null, 60).catch((error) => (checkLink(error), Promise.reject(error)));
  for (const [id, html] of Object.entries(panels.html)) fill($(id), parse(html));
  state.head = panels.head;
  Object.assign(slider, { max: panels.head, min: at ? Math.min(slider.min, at) : panels.first, value: at ?? panels.head });
  if (panels.current && panels.current !== current) choose((member) => member.dataset.name === panels.current);
  if (panels.uninvited && !greeted) open("players");
  [current, greeted] = [panels.current, true];
  freeze();
  update();
});
const quietly = () => refresh().catch(() => {});

const log = startLog($("right"), complain, lens);
const checkLink = live({
  channel: "console",
  news: (message) => (log.add(message), quietly()),
  resync: () => (log.load().catch(() => {}), quietly()),
  ended: () => say({ detail: "This console's link has ended. Start `campaign play` again, or use `campaign invite --gm`." }),
});
// Players come and go without writing anything.
setInterval(() => document.hidden || quietly(), 5_000);

function look(entry) {
  at = entry;
  freeze();
  log.restart();
  quietly();
}
$("lens").addEventListener("input", ({ target }) => look(target !== slider ? at : slider.valueAsNumber < state.head ? slider.valueAsNumber : null));
$("back").onclick = () => (($("lens").view.checked = false), look(null));

const closing = (node) => () => node.closest("dialog")?.close();

addEventListener("click", ({ target }) => {
  const { give: command, at: entry } = target.closest("button")?.dataset ?? {};
  if (command) give(JSON.parse(command), closing(target));
  if (entry) look(Number(entry));
});

addEventListener("submit", (event) => {
  const form = event.target;
  const own = event.submitter?.dataset ?? {};
  const kind = own.do ?? form.dataset.do;
  if (!kind) return;
  event.preventDefault();
  const command = read(form, { do: kind, ...JSON.parse(form.dataset.with ?? "{}"), ...JSON.parse(own.with ?? "{}") });
  const place = own.cast ?? form.dataset.cast;
  // After an attack, the one who is still chosen is the attacker.
  const cast = kind === "Damage" && target() && chosen().length < 2 ? [target()] : chosen();
  if (place && !cast.length) return say({ detail: "Pick who it is for, on the left." });
  if (place) put(command, place, /(names|characters)$/.test(place) ? cast : cast.join(","));
  give(command, () => (form.reset(), closing(form)()));
});
