// The Proof tab: checking the record here, and taking away what is needed to check it elsewhere.
import { $, fetched, link } from "../shared/ask.js";
import { keep, kept, takeIn } from "./kept.js";

async function archive() {
  const response = await fetched("/api/archive", {}, 300);
  const receipt = response.headers.get("x-receipt");
  keep((all) => all.archives.includes(receipt) || (all.archives = [...all.archives.slice(-50), receipt]));
  return response.blob();
}

function save(blob, download) {
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download }).click();
}

async function check() {
  $("verdict").textContent = "Checking…";
  // What was kept before the archive was asked for must all be in it.
  const before = structuredClone(kept());
  const [{ report, verify }, text] = await Promise.all([import("../shared/verify/index.js"), archive().then((blob) => blob.text())]);
  $("verdict").replaceChildren(report(await verify(text, before, () => {})));
}

export function startProof({ complain, refresh }) {
  $("verifier").href = `${link}/verifier`;
  $("verify").onclick = () => check().catch((error) => (($("verdict").textContent = ""), complain(error)));
  $("receipts").onclick = (event) => (event.preventDefault(), save(new Blob([JSON.stringify(kept(), null, 1)]), "receipts.json"));
  $("archive").onclick = (event) => (event.preventDefault(), archive().then((blob) => save(blob, "players.jsonl"), complain));
  $("reload").onchange = async ({ target }) => {
    const file = await target.files[0].text().then(JSON.parse).catch(() => ({}));
    Promise.resolve(file).then(takeIn).then(refresh).catch(complain);
  };
}
