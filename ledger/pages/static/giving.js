// Giving a form's command just once. Its key belongs to what the user set up, and is kept until the
// outcome is known, so that the server can tell a press that comes again from a new one.
import { $, Refusal, ask, fetched, headShown, on, place, random, save } from "./ask.js";
import { empty, filled, lacking } from "./forms.js";
import { complain, dismiss, say, subject } from "./notice.js";
import { holding, rest, writes } from "./presses.js";
import { move, refresh, still } from "./screen.js";

// Someone who was told to press again may do so just after the page has found the answer by itself.
const SECOND_THOUGHTS = 8_000;
const PRESS_AGAIN = "Press again: it cannot be recorded twice.";
const FATES = {
  lost: "That was not recorded.",
  unknown: "The program was restarted. See in the log whether that was recorded.",
};

/** For each form whose outcome the user has not seen: its key, and what it then meant. */
const keys = new WeakMap();
/** The last press that got no answer. */
let unanswered = null;
let deliver = (form, body, post) => post(body);

/** For a page that adds steps of its own to a press. */
export function deliverBy(steps) {
  deliver = steps;
}

const data = (node, name) => JSON.parse(node.dataset[name] ?? "{}");

function keyed(form) {
  const held = keys.get(form);
  if (held && held.meant === form.dataset.with) return { key: held.key, first_sent: held.sent };
  keys.set(form, { key: random(16), sent: [$("screen").dataset.run, headShown()], meant: form.dataset.with });
  return { key: keys.get(form).key };
}

/** A way out is a form in a notice. It may stand in for the form that was refused. */
function pressOf(button) {
  const { form } = button;
  const beside = ($("notice").contains(button) && subject()) || button;
  const setUp = ("instead" in form.dataset && beside.closest("form")) || form;
  const fixed = data(form, "with");
  for (const [part, more] of Object.entries(data(button, "with"))) fixed[part] = { ...fixed[part], ...more };
  return { button, form, beside, setUp, body: { fixed, fields: filled(form), ...data(form, "press"), ...keyed(setUp) } };
}

async function send({ form, body, setUp }) {
  form.classList.add("sent");
  try {
    const reply = await deliver(form, body, (body) => ask(form.dataset.post ?? "/do", { body, seconds: 15 }));
    empty(setUp);
    move(data(setUp, "then"));
    return reply;
  } finally {
    form.classList.remove("sent");
  }
}

async function give(press, recovering = false) {
  const { button, form, beside, setUp } = press;
  const forget = () => keys.get(setUp)?.key === press.body.key && keys.delete(setUp);
  unanswered = null;
  button.setAttribute("aria-busy", "true");
  try {
    const { notice, head, again } = await still(() => send(press));
    if (recovering) setTimeout(forget, SECOND_THOUGHTS);
    else forget();
    dismiss();
    await refresh().catch(() => {});
    if (again && !recovering) say({ text: "That was on the record already. Nothing more was written.", head });
    else if (notice) say({ html: notice, head, control: form.dataset.post === "/line" ? beside : null });
  } catch (error) {
    if (error instanceof Refusal) {
      forget();
      complain(error, beside);
    } else {
      unanswered = press;
      say({ text: `${error.message} ${PRESS_AGAIN}`, control: beside, refused: true });
    }
  }
  button.removeAttribute("aria-busy");
  rest([button]);
}

on("click", "button", (button, event) => {
  if (!writes(button)) return;
  event.preventDefault();
  const [field, text] = lacking(button.form) ?? [];
  if (!field) return holding(() => give(pressOf(button)));
  field.focus();
  if (!$("notice").contains(button)) say({ text, control: button, head: headShown(), refused: true });
});
addEventListener("submit", (event) => event.preventDefault());

// To change a form is to mean something else.
on("input", "form", (form) => {
  keys.delete(form);
  if (unanswered?.setUp === form) unanswered = null;
});

/** Once the server is heard again, a press that did reach it is seen through. */
export async function recover() {
  const lost = unanswered;
  const [run, head] = (lost && keys.get(lost.setUp)?.sent) ?? [];
  if (!run || place.has("at")) return;
  const fate = await ask(`/given/${lost.body.key}`, { query: { run, head } });
  if (lost !== unanswered) return;
  if (fate === "arrived") return holding(() => give(lost, true));
  unanswered = null;
  if (subject() === lost.beside) complain(new Error(`${FATES[fate]} ${PRESS_AGAIN}`), lost.beside);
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
