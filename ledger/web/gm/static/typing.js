// The command box's history and completion.
import { $, ask, on } from "../shared/ask.js";
import { complain, say } from "../shared/notice.js";

const earlier = [];
let place = 0;

async function complete(input) {
  const line = input.value;
  const found = await ask("/completions", { query: { line } });
  if (input.value !== line || !found.length) return;
  const shared = found.reduce((one, other) => [...one].filter((_, i) => other.startsWith(one.slice(0, i + 1))).join(""));
  const start = line.replace(/[^ :=,]*$/, "");
  if (start.length + shared.length >= line.length) type(input, start + shared);
  if (found.length > 1) say({ text: found.join(" "), control: input, head: Number($("screen").dataset.head) });
}

function type(input, line = "") {
  input.value = line;
  input.dispatchEvent(new Event("input", { bubbles: true }));
}

on("keydown", "#typed input", (input, event) => {
  // In an empty line, Tab moves on as it does anywhere.
  if (event.key === "Tab" && input.value && !event.shiftKey) complete(input).catch((error) => complain(error, input));
  else if (event.key === "ArrowUp") type(input, earlier[(place = Math.max(0, place - 1))]);
  else if (event.key === "ArrowDown") type(input, earlier[(place = Math.min(earlier.length, place + 1))]);
  else return;
  event.preventDefault();
});

on("click", "#typed button", ({ form }) => {
  const line = form.line.value.trim();
  if (line && earlier[earlier.length - 1] !== line) earlier.push(line);
  place = earlier.length;
});

addEventListener("keydown", (event) => {
  if (event.key !== "/" || !$("typed") || event.target.matches("input:not([type=checkbox]):not([type=radio]), select")) return;
  event.preventDefault();
  $("typed").line.focus();
});
