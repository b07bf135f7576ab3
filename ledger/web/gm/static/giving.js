// Turning forms into commands, giving each just once, and showing what came of it.
import { $, ask } from "../shared/ask.js";

export const state = { head: 0 };
let busy = false;
let last = {};

export function put(command, path, value) {
  const steps = path.split(".");
  const name = steps.pop();
  steps.reduce((part, step) => (part[step] ??= {}), command)[name] = value;
}

// What was left as it stood is not sent, so that saving a sheet publishes no secret change to it.
export function read(form, command = {}) {
  for (const field of form.elements) {
    const value = field.value.trim();
    const given = field.type === "checkbox" ? field.checked : value && value !== field.defaultValue;
    if (!field.name || field.type === "radio" || field.hidden || !given) continue;
    const parts = value.split(field.dataset.list ?? ",").map((part) => part.trim()).filter(Boolean);
    put(command, field.name, field.dataset.list || ("numbers" in field.dataset && parts.length > 1) ? parts : value);
  }
  return command;
}

export function say({ text, detail, warnings = [], receipt, ways = [] }, then) {
  const [shown, buttons] = $("said").children;
  const lines = [detail ?? text, ...warnings, receipt && `Receipt, to post in the group's chat: ${receipt}`];
  shown.textContent = lines.filter(Boolean).join("\n");
  const button = (textContent, onclick) => Object.assign(document.createElement("button"), { textContent, onclick });
  buttons.replaceChildren(
    ...ways.map(({ label, command, line }) => button(label, () => (line ? send("/line", { line }, then) : give(command, then)))),
    ...(receipt && navigator.clipboard ? [button("Copy the receipt", () => navigator.clipboard.writeText(receipt))] : []),
    button("Dismiss", () => ($("said").hidden = true)),
  );
  Object.assign($("said"), { hidden: false, className: detail ? "refused" : "" });
  // A modal dialog would otherwise cover it.
  const home = document.querySelector("dialog[open]") ?? document.querySelector("footer");
  if ($("said").parentNode !== home) home.prepend($("said"));
}

export const complain = (error) => say({ detail: error.message });

// A request that got no answer keeps its key, so that sending it again cannot write twice.
export async function send(path, body, then) {
  const text = path + JSON.stringify(body);
  if (busy || (last.text === text && last.done > Date.now() - 400)) return;
  const again = last.text === text && !last.done;
  if (!again) last = { text, key: crypto.getRandomValues(new Uint32Array(4)).join("-"), head: state.head };
  busy = true;
  try {
    const result = await ask(path, { ...body, key: last.key, since: again ? last.head : null }, 40);
    last.done = Date.now();
    then?.();
    say(result);
  } catch (error) {
    if (error.status) last.done = Date.now();
    say({ detail: error.message, ways: error.ways }, then);
  }
  busy = false;
}

export const give = (command, then) => send("/do", { command }, then);
