// The command line, with its history and completion.
import { $, ask } from "../shared/ask.js";
import { complain, say, send } from "./giving.js";

const input = $("typed").line;
const earlier = [];
let place = 0;

async function complete() {
  const line = input.value;
  const found = await ask(`/completions?${new URLSearchParams({ line })}`);
  if (input.value !== line || !found.length) return;
  const shared = found.reduce((one, other) => [...one].filter((_, i) => other.startsWith(one.slice(0, i + 1))).join(""));
  const start = line.replace(/[^ :=,]*$/, "");
  if (start.length + shared.length >= line.length) input.value = start + shared;
  if (found.length > 1) say({ text: found.join(" ") });
}

input.addEventListener("keydown", (event) => {
  // In an empty line, Tab moves on as it does anywhere.
  if (event.key === "Tab" && input.value && !event.shiftKey) complete().catch(complain);
  else if (event.key === "ArrowUp") input.value = earlier[(place = Math.max(0, place - 1))] ?? "";
  else if (event.key === "ArrowDown") input.value = earlier[(place = Math.min(earlier.length, place + 1))] ?? "";
  else return;
  event.preventDefault();
});

$("typed").addEventListener("submit", (event) => {
  const line = input.value.trim();
  event.preventDefault();
  if (!line) return;
  place = earlier.at(-1) === line ? earlier.length : earlier.push(line);
  send("/line", { line }, () => input.value.trim() === line && (input.value = ""));
});

addEventListener("keydown", (event) => {
  if (event.key === "Escape") $("said").hidden = true;
  if (event.target.matches("input:not([type=checkbox], [type=radio]), select") || event.ctrlKey || event.metaKey || event.repeat) return;
  if (event.key === "/") (event.preventDefault(), input.focus());
  if (event.key === "n" && !$("next")?.closest("[inert]") && !document.querySelector("dialog[open]")) $("next")?.click();
});
