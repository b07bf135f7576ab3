// The console: what it has beyond the forms and the screen that both pages share.
import { $, all, ask, headShown, on, oneAtATime, random } from "../shared/ask.js";
import { filled, lacking } from "../shared/forms.js";
import { waitFor } from "../shared/giving.js";
import { live } from "../shared/live.js";
import { say } from "../shared/notice.js";
import { refresh, start } from "../shared/screen.js";
import "./typing.js";

const REAL_DICE = /^(options\.(dice|total|final_total|natural)|damage)/;
const span = (textContent) => Object.assign(document.createElement("span"), { textContent });

// Before a roll: who will see it, and its odds. Real dice have none. Before a power is made: its meaning.
const showOdds = oneAtATime(async () => {
  for (const form of all("[data-odds]")) {
    const fields = filled(form).filter(([name]) => !REAL_DICE.test(name));
    // `data-odds` may hold what stands in for a field that is still empty.
    const standIns = JSON.parse(form.dataset.odds || "null");
    const body = { fixed: { ...JSON.parse(form.dataset.with), ...standIns }, fields };
    const ready = standIns ? fields.some(([name]) => name.startsWith("clause.")) : !lacking(form);
    const { lines = [], refused } = ready ? await ask("/odds", { body }).catch(() => ({})) : {};
    const output = form.querySelector("output");
    if (output.textContent === lines.join("")) continue;
    // Its height is fixed, so this moves nothing.
    output.className = refused ? "refused" : "";
    output.replaceChildren(...lines.map(span));
  }
});
addEventListener("drawn", showOdds);
on("input", "[data-odds]", showOdds);

on("click", "#verify", (control) => waitFor(control, async () => {
  const { notice, head } = await ask("/verify", { seconds: 600 });
  say({ html: notice, head, control });
}));

// Over plain HTTP from another device, the browser offers no clipboard.
on("click", "#copy", async (control) => {
  const receipt = control.previousElementSibling;
  getSelection().selectAllChildren(receipt);
  const copied = await navigator.clipboard?.writeText(receipt.textContent).then(() => true, () => false);
  say({ text: copied ? "Copied." : "The receipt is selected. Copy it as you would any text.", control, head: headShown() });
});

setInterval(() => $("backups")?.hasAttribute("data-awaited") && refresh().catch(() => {}), 2_000);

const base64 = (file) => new Promise((done) => {
  const reader = Object.assign(new FileReader(), { onload: () => done(reader.result.split(",")[1] ?? "") });
  reader.readAsDataURL(file);
});

// A sheet or a rulebook that comes twice changes nothing, so each upload can have a new key.
on("change", "[data-upload]", (input) => waitFor(input.parentNode, async () => {
  const files = [...input.files], said = [];
  input.value = "";
  for (const file of files) {
    const body = { key: random(16), fixed: { file: file.name, data: await base64(file) } };
    const { notice, head } = await ask(input.dataset.upload, { body, seconds: 120 });
    said.push(notice);
    say({ html: said.join(""), head });
  }
}));

start();
live();
