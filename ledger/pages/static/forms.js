// What a form holds. Its button says all of that, and nothing else is sent.
import { all, hasMouse, on } from "./ask.js";

const isTick = (field) => field.type === "checkbox" || field.type === "radio";
const isGiven = (field) => (!isTick(field) || field.checked) && field.value.trim() !== "";
const fieldsOf = (form) => all("input[name], select[name]", form);

export const filled = (form) => fieldsOf(form).filter(isGiven).map((field) => [field.name, field.value]);

/** The first field that must be given and is not, with what to say of it. */
export function lacking(form) {
  const fields = fieldsOf(form), given = new Set(fields.filter(isGiven).map((field) => field.name));
  const needed = fields.find((field) => field.dataset.needs && !field.closest(".unpicked") && !given.has(field.name));
  if (needed) return [needed, needed.dataset.needs];
  const gap = fields.find((field) => "together" in field.dataset && !isGiven(field) && given.has(field.name));
  return gap && [gap, "Give the face of every die, or leave them all empty."];
}

function words(field) {
  const { says = "", whose } = field.dataset;
  const option = field.selectedOptions?.[0];
  const value = option ? option.dataset.words ?? option.text : field.value.trim();
  const short = value.length > 60 ? `${value.slice(0, 60)}…` : value;
  const said = field.name === "with" ? says : says.replace("(s)", value === "1" ? "" : "s").replace("{}", () => short);
  return whose ? `${whose}: ${said}` : said;
}

function speak(form) {
  // The boxes for "something else" are there only while that is picked.
  for (const other of all(".other", form)) {
    const unpicked = other.querySelector("[type=radio]:not(:checked)");
    other.classList.toggle("unpicked", Boolean(unpicked));
    for (const box of unpicked ? all(".field input, .field select", other) : []) box.value = "";
  }
  const given = fieldsOf(form).filter(isGiven);
  for (const button of all(".go", form)) {
    const slots = all("[data-of]", button);
    const fits = (field, slot) => [field.name, "*"].includes(slot.dataset.of);
    for (const slot of slots) {
      const said = given.filter((field) => fits(field, slot)).map(words).join(", ");
      slot.textContent = said ? slot.dataset.before + said : slot.dataset.empty;
    }
    const others = given.filter((field) => !slots.some((slot) => fits(field, slot)));
    for (const rest of all("[data-rest]", button)) rest.textContent = others.map((field) => ` · ${words(field)}`).join("");
  }
}

addEventListener("drawn", () => all("form").forEach(speak));

on("input", "form", speak);

/** Empty it for the next time, but for a choice that is likely to be the same. */
export function empty(form) {
  const staying = all("[data-stays] :checked", form);
  form.reset();
  for (const choice of staying) choice.checked = true;
}

on("click", ".fold > summary", ({ parentNode: fold }) => {
  if (!fold.open) return;
  fold.scrollIntoView({ block: "nearest" });
  if (hasMouse()) fold.querySelector("input, select").focus();
});

on("click", "[data-tick]", (button) => {
  const wanted = JSON.parse(button.dataset.tick);
  const ticks = fieldsOf(button.form).filter((field) => wanted[field.name]?.includes(field.value));
  const checked = !ticks.every((tick) => tick.checked);
  for (const tick of ticks) tick.checked = checked || tick.type === "radio";
  ticks[0]?.dispatchEvent(new Event("input", { bubbles: true }));
});

// After a pick by pointer, the box that is left to fill is ready.
on("click", "fieldset .chip input, [data-tick]", ({ form }, { detail }) => {
  const focus = () => form?.querySelector(".other:not(.unpicked) .field input, [data-next]")?.focus();
  if (detail && hasMouse()) setTimeout(focus);
});
