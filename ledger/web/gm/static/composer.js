// The form that makes every check, save, contest and attack, and shows its odds first.
import { $, ask, oneAtATime } from "../shared/ask.js";
import { bonuses, chosen, standing, target } from "./cast.js";
import { give, read, say } from "./giving.js";

const form = $("roll");
// What was rolled last stays picked, but gives way to an attack when a target is chosen.
let leftOver = false;
const using = () => form.querySelector("[name=using]:checked")?.value.split(/:(.*)/) ?? [];
const signed = (number) => (number === undefined ? "" : ` ${number < 0 ? "−" : "+"}${Math.abs(number)}`);

function command(how) {
  const [[kind, name], cast, other] = [using(), chosen(), target()];
  if (!kind || !cast.length) return null;
  const { options = {}, damage } = read(form);
  if (how === "call" || options.blind) options.call = true;
  if (kind === "attack") return other ? { do: "Attack", name: cast[0], target: other, attack: name, damage, options } : null;
  const parties = cast.map((who) => [who, name]);
  if (other && kind === "check") return { do: "Call", kind: "contest", parties: [...parties, [other, $("theirs").value || null]], options };
  return { do: "Call", kind: kind === "check" && ["group", "passive"].includes(how) ? how : kind, parties, options };
}

const preview = oneAtATime(async () => {
  const planned = command();
  let lines = [chosen().length ? (using()[0] ? "Press vs beside the target." : "Pick what they roll.") : "Pick a name on the left."];
  let refused = false;
  if (planned) {
    const { dice, total, ...options } = planned.options;
    const found = await ask("/odds", { ...planned, damage: undefined, options });
    [lines, refused] = [found.lines ?? [found.detail], !found.lines];
  }
  $("odds").replaceChildren(...lines.map((textContent) => Object.assign(document.createElement("p"), { textContent })));
  $("odds").className = refused ? "refused" : /^(Secret|Blind)/.test(lines[0]) ? "secret" : "";
});

export function update() {
  const [cast, other, known] = [chosen(), target(), bonuses()];
  for (const chip of form.querySelectorAll("[data-owner]")) {
    chip.classList.toggle("theirs", cast.length === 1 && chip.dataset.owner === cast[0]);
    chip.firstChild.checked &&= chip.matches(".theirs");
  }
  if (other && (!using()[0] || (leftOver && using()[0] !== "attack"))) form.querySelector(".theirs input")?.click();
  for (const label of form.querySelectorAll("[data-bonus]")) label.textContent = signed(known[label.dataset.bonus]);
  const attack = using()[0] === "attack";
  $("who").textContent = (cast.join(", ") || "A roll") + (other ? ` against ${other}` : "");
  $("versus").hidden = !other || using()[0] !== "check";
  form.damage.hidden = !attack;
  form["options.task"].hidden = attack;
  if (form["options.dc"]) form["options.dc"].hidden = attack || !$("versus").hidden;
  for (const choice of form.querySelectorAll("[value=group], [value=passive]")) choice.hidden = Boolean(other) || using()[0] !== "check" || (choice.value === "group" && cast.length < 2);
  $("go").textContent = `${attack ? "Attack" : "Roll"}${form["options.secret"].checked ? " in secret" : ""}`;
  preview().catch(() => {});
}

form.addEventListener("input", update);
$("cast").addEventListener("change", update);
form.addEventListener("click", ({ target: clicked, detail }) => {
  if (clicked.closest("#usings .chip")) leftOver = false;
  // After a click, though not an arrow key, the DC is all that is left to give.
  if (clicked.closest("#usings .chip") && detail) setTimeout(() => (form["options.dc"]?.hidden === false ? form["options.dc"] : $("go")).focus());
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  const planned = command(event.submitter?.value);
  if (!planned) return say({ detail: $("odds").textContent });
  give(planned, () => {
    const picked = form.querySelector("[name=using]:checked");
    form.reset();
    if (picked) picked.checked = true;
    update();
    leftOver = !target();
  });
});

addEventListener("click", ({ target: clicked }) => {
  const how = clicked.dataset.initiative;
  if (!how) return;
  // One name by itself makes no fight, so that means everyone.
  const cast = how === "join" || chosen().length > 1 ? chosen() : standing();
  const options = { call: how === "call", secret: how !== "call" && form["options.secret"].checked };
  give({ do: "Call", kind: "initiative", parties: cast.map((who) => [who, "dex"]), join: how === "join", options });
});
