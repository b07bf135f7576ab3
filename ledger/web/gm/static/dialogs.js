// Sheets, uploads, the players' links, and the records.
import { $, ask, fetched } from "../shared/ask.js";
import { parse } from "../shared/morph.js";
import { complain, say, send } from "./giving.js";

const into = (node) => (html) => node.replaceChildren(parse(html));
const links = (afresh) => ask("/links", { afresh }).then(into($("players").lastElementChild));
const tallies = () => ask(`/tallies?whole=${$("whole").checked}`, null, 120).then(into($("tallies")));

export function open(id) {
  $("said").hidden = true;
  $(id).showModal();
  ({ players: links, records: tallies })[id]?.().catch(complain);
}

async function download(path) {
  const response = await fetched(path, {}, 600);
  const name = /filename="(.*)"/.exec(response.headers.get("content-disposition"))[1];
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(await response.blob()), download: name }).click();
}

const base64 = (file) =>
  new Promise((done) => {
    const reader = Object.assign(new FileReader(), { onload: () => done(reader.result.split(",")[1] ?? "") });
    reader.readAsDataURL(file);
  });

addEventListener("click", async ({ target: { dataset, id } }) => {
  if (dataset.open) open(dataset.open);
  if (dataset.afresh) links(dataset.afresh).catch(complain);
  if (id === "backup") download("/backup").catch(complain);
  if (id === "verify") (say({ text: "Checking…" }), ask("/verify", null, 600).then(say, complain));
  if ("sheet" in dataset) {
    const query = dataset.sheet ? `?${new URLSearchParams({ name: dataset.sheet })}` : "";
    await ask(`/sheet${query}`).then(into($("editor").lastElementChild)).then(() => open("editor"), complain);
  }
});
$("whole").onchange = () => tallies().catch(complain);
$("download").onsubmit = (event) => {
  event.preventDefault();
  download(`/export?${new URLSearchParams(new FormData(event.target))}`).catch(complain);
};
$("upload").onchange = async ({ target }) => {
  for (const file of target.files) await send("/upload", { name: file.name, data: await base64(file) });
  target.value = "";
};
for (const dialog of document.querySelectorAll("dialog")) {
  dialog.onclose = () => document.querySelector("footer").prepend($("said"));
}
