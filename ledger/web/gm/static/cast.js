// Who is chosen, and whom they are up against.
import { $ } from "../shared/ask.js";

const members = (selector = "") => [...$("cast").querySelectorAll(`.member${selector}`)];
const names = (selector) => members(selector).map((member) => member.dataset.name);

export const chosen = () => names(":has(.chosen:checked)");
export const target = () => names(":has(.target:checked)")[0];
export const standing = () => names(":not(.down, .dead)");
export const bonuses = () => (chosen().length === 1 ? JSON.parse(members(":has(.chosen:checked)")[0].dataset.bonuses) : {});

export function choose(wanted) {
  for (const member of members()) {
    member.querySelector(".chosen").checked = wanted(member);
    member.querySelector(".target").checked = false;
  }
  $("cast").dispatchEvent(new Event("change", { bubbles: true }));
}

$("left").addEventListener("click", ({ target: clicked }) => {
  const side = clicked.dataset.pick;
  if (side) choose((member) => member.dataset.side === side && !member.matches(".down, .dead"));
  if (clicked.matches(".name")) choose((member) => member.contains(clicked));
  if (clicked.matches(".target")) for (const other of $("cast").querySelectorAll(".target")) other.checked &&= other === clicked;
});
