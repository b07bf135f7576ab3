// The command box's history and completion.
import { $, ask, headShown, on } from "../shared/ask.js";
import { complain, say } from "../shared/notice.js";

const earlier = [];
/** Which of them is in the box. One past the last is a new line. */
let recalled = 0;

function sharedStart(one, other) {
  return [...one].filter((_, i) => other.startsWith(one.slice(0, i + 1))).join("");
}

async function complete(input) {
  const line = input.value;
  const found = await ask("/completions", { query: { line } });
  if (input.value !== line || !found.length) return;
  const shared = found.reduce(sharedStart);
  const start = line.replace(/[^ :=,]*$/, "");
  if (start.length + shared.length >= line.length) type(input, start + shared);
  if (found.length > 1) say({ text: found.join(" "), control: input, head: headShown() });
}

function type(input, line = "") {
  input.value = line;
  input.dispatchEvent(new Event("input", { bubbles: true }));
}

function recall(input, step) {
  recalled = Math.max(0, Math.min(earlier.length, recalled + step));
  type(input, earlier[recalled]);
}

on("keydown", "#typed input", (input, event) => {
  // In an empty line, Tab moves on as it does anywhere.
  if (event.key === "Tab" && input.value && !event.shiftKey) complete(input).catch((error) => complain(error, input));
  else if (event.key === "ArrowUp") recall(input, -1);
  else if (event.key === "ArrowDown") recall(input, 1);
  else return;
  event.preventDefault();
});

on("click", "#typed button", ({ form }) => {
  const line = form.line.value.trim();
  if (line && earlier[earlier.length - 1] !== line) earlier.push(line);
  recalled = earlier.length;
});

addEventListener("keydown", (event) => {
  if (event.key !== "/" || !$("typed")) return;
  if (event.target.matches("input:not([type=checkbox]):not([type=radio]), select")) return;
  event.preventDefault();
  $("typed").line.focus();
});
