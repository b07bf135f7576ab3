// The stand-alone page: files and pasted receipts in, a report out.
import { parsed } from "./chain.js";
import { report, verify } from "./index.js";

const { archive, receipts, pasted } = document.forms[0].elements;
const progress = document.querySelector("progress"), result = document.querySelector("#result");
let latest = 0;

/** UTF-8, or the UTF-16 that a redirect in PowerShell makes of it. */
async function read(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  return new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? "utf-16le" : "utf-8").decode(bytes);
}

const isKept = (file) => Array.isArray(file?.receipts) && Array.isArray(file.words);

async function kept() {
  const [file] = receipts.files, held = file ? parsed(await read(file)) : { receipts: [], words: [] };
  if (!isKept(held)) throw new Error(`${file.name} is not a file of receipts. Download it from your page.`);
  return { ...held, receipts: [...held.receipts, ...(pasted.value.trim() ? [pasted.value] : [])] };
}

async function check() {
  const run = ++latest;
  let shown;
  result.replaceChildren();
  Object.assign(progress, { hidden: false, value: 0 });
  try {
    const advance = (done) => (progress.value = done);
    shown = report(await verify(await read(archive.files[0]), await kept(), advance));
  } catch (error) {
    shown = Object.assign(document.createElement("p"), { textContent: error.message });
  }
  if (run !== latest) return;
  progress.hidden = true;
  result.replaceChildren(shown);
  result.scrollIntoView({ block: "nearest" });
}

addEventListener("submit", (event) => {
  event.preventDefault();
  check();
});
// A verdict must not stay beside files that it is not about.
addEventListener("input", () => {
  latest++;
  progress.hidden = true;
  result.replaceChildren();
});
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", async (event) => {
  const files = [...event.dataTransfer.files];
  if (!files.length) return;
  event.preventDefault();
  for (const file of files) {
    const one = new DataTransfer();
    one.items.add(file);
    (isKept(parsed(await read(file))) ? receipts : archive).files = one.files;
  }
  if (archive.files.length) check();
});
