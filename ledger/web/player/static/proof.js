// The Proof tab: checking the record here, and taking away what is needed to check it elsewhere.
import { $, fetched, headShown, on, save } from "../shared/ask.js";
import { waitFor } from "../shared/giving.js";
import { say } from "../shared/notice.js";
import { changing } from "../shared/presses.js";
import { checkAlarms } from "./alarms.js";
import { entryOf, keep, kept, takeIn } from "./kept.js";

const counted = (count, one) => `${count.toLocaleString("en")} ${one}${count === 1 ? "" : "s"}`;
/** The whole report of this visit's last check. */
let reported = null;

/** A verdict is of the record as it was checked. Only a bad one holds for what comes after. */
export function showProof() {
  if (!$("verdict")) return;
  const { receipts, words, checked } = kept();
  const first = Math.min(...receipts.map(entryOf));
  const rolls = new Set(words.map(({ word }) => word)).size;
  const held = rolls
    ? `the secret words that it chose for ${counted(rolls, "roll")}`
    : "no words. It chooses one for each roll that it makes, and cannot vouch for any other";
  $("holding").textContent = `This phone has receipts from entry #${first} on, and ${held}.`;
  if (!checked) return;
  const current = checked.receipt === $("screen").dataset.receipt;
  if (reported && (current || !checked.ok)) {
    if ($("verdict").firstChild !== reported) $("verdict").replaceChildren(reported);
    return;
  }
  const found = checked.ok ? "found no problem" : "did NOT pass";
  const outcome = `The last check, up to entry #${entryOf(checked.receipt)}, ${found}.`;
  $("verdict").textContent = current ? outcome : `${outcome} The record has grown since: check it again.`;
}

async function archive() {
  const { answer, headers } = await fetched("/api/archive", { as: "blob", seconds: 300 });
  const receipt = headers.get("x-receipt");
  keep((store) => (store.archives = [...new Set([...store.archives.slice(-50), receipt])]));
  return [answer, receipt];
}

on("click", "#verify", (button) => waitFor(button, async () => {
  // What was kept before the archive was asked for must all be in it.
  const before = JSON.parse(JSON.stringify(kept()));
  const [{ report, verify }, [blob, receipt]] = await Promise.all([import("../shared/verify/index.js"), archive()]);
  const found = await verify(await blob.text(), before);
  keep((store) => (store.checked = { receipt, ok: found.ok }));
  reported = report({ ...found, text: found.text.replaceAll("joint roll", "phone roll") });
  changing(showProof);
}));

on("click", "#archive", (button) => waitFor(button, async () => save((await archive())[0], "players.jsonl")));

on("click", "[data-save]", () => {
  const { character, since, receipts, words, archives, times } = kept();
  save(new Blob([JSON.stringify({ character, since, receipts, words, archives, times }, null, 1)]), "receipts.json");
});

on("change", "[data-load]", (input) => waitFor(input.parentNode, async () => {
  const file = await input.files[0].text().then(JSON.parse).catch(() => null);
  input.value = "";
  const [receipts, words] = takeIn(file);
  // The last check was made without them.
  keep((store) => delete store.checked);
  changing(() => {
    $("verdict")?.replaceChildren();
    showProof();
  });
  say({ text: `Loaded ${counted(receipts, "receipt")} and ${counted(words, "word")}.`, control: input, head: headShown() });
  await checkAlarms();
}));
