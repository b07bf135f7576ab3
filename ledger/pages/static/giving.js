// Giving a form's command just once. Its key belongs to what the user set up, and is kept until the
// outcome is known, so that the server can tell a press that comes again from a new one.
import { $, Refusal, ask, fetched, on, random, save } from "./ask.js";
import { filled, lacking } from "./forms.js";
import { complain, dismiss, say, subject } from "./notice.js";
import { holding, rest, writes } from "./presses.js";
import { move, refresh, still } from "./screen.js";

const keys = new WeakMap();
/** The last press that got no answer. */
let unanswered = null;
let deliver = (form, press, post) => post(press);

/** For a page that adds steps of its own to a press. */
export function deliverBy(steps) {
  deliver = steps;
}

const data = (node, name) => JSON.parse(node.dataset[name] ?? "{}");

function fixed(button) {
  const command = data(button.form, "with");
  for (const [part, more] of Object.entries(data(button, "with"))) command[part] = { ...command[part], ...more };
  return command;
}

function keyed(form) {
  const { run, head } = $("screen").dataset;
  const held = keys.get(form);
  if (held && held.meant === form.dataset.with) return { key: held.key, first_sent: held.sent };
  keys.set(form, { key: random(16), sent: [run, Number(head)], meant: form.dataset.with });
  return { key: keys.get(form).key };
}

/** A way out is a form of its own. `origin` is the one that was refused, and `control` its button. */
async function give(pressed, recovering = false) {
  const { button, form, control, origin, press } = pressed;
  const post = (body) => ask(form.dataset.post ?? "/do", { body, seconds: 15 });
  unanswered = null;
  button.setAttribute("aria-busy", "true");
  try {
    const reply = await still(() => deliver(form, press, post));
    // The user has not seen this answer come, and may yet press again.
    if (!recovering) keys.delete(form);
    if (origin === form || "instead" in form.dataset) finish(origin);
    dismiss();
    await refresh().catch(() => {});
    if (reply.again && !recovering) say({ text: "That was on the record already. Nothing more was written.", head: reply.head });
    else if (reply.notice) say({ html: reply.notice, head: reply.head, control: form.dataset.post === "/line" ? control : null });
  } catch (error) {
    if (error instanceof Refusal) {
      keys.delete(form);
      complain(error, control);
    } else {
      unanswered = pressed;
      // A way out is gone with its notice, so the form that it stood in for takes its key.
      if ("instead" in form.dataset) keys.set(origin, { ...keys.get(form), meant: origin.dataset.with });
      say({ text: `${error.message} Press again: it cannot be recorded twice.`, control, refused: true });
    }
  }
  button.removeAttribute("aria-busy");
  rest([button]);
}

function finish(form) {
  form.reset();
  move(data(form, "then"));
}

on("click", "button", (button, event) => {
  if (!writes(button)) return;
  event.preventDefault();
  const { form } = button;
  const control = $("notice").contains(button) ? subject() ?? button : button;
  const [field, text] = lacking(form) ?? [];
  if (field) {
    field.focus();
    return say({ text, control, head: Number($("screen").dataset.head), refused: true });
  }
  const press = { fixed: fixed(button), fields: filled(form), ...data(form, "press"), ...keyed(form) };
  holding(() => give({ button, form, control, origin: control.closest("form") ?? form, press }));
});
addEventListener("submit", (event) => event.preventDefault());

// To change a form is to mean something else.
on("input", "form", (form) => {
  keys.delete(form);
  if (unanswered?.origin === form) unanswered = null;
});

/** Once the server is heard again, a press that did reach it is seen through. */
export async function recover() {
  const lost = unanswered;
  if (lost && (await ask(`/given/${lost.press.key}`)) && lost === unanswered) {
    await holding(() => give(lost, true));
  }
}

/** For a control that writes nothing, but may take a while. */
export async function waitFor(control, work) {
  if (control.hasAttribute("aria-busy")) return;
  dismiss();
  control.setAttribute("aria-busy", "true");
  await work().catch((error) => complain(error, control));
  control.removeAttribute("aria-busy");
}

on("click", "[data-download]", (button) => waitFor(button, async () => {
  const query = Object.fromEntries(filled(button.parentNode));
  const { answer, headers } = await fetched(button.dataset.download, { query, as: "blob", seconds: 600 });
  save(answer, /filename="(.*)"/.exec(headers.get("content-disposition"))[1]);
}));
