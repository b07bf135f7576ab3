// Answering calls, starting rolls, and standing witness to the GM's.
import { $, ask } from "../shared/ask.js";
import { parse } from "../shared/morph.js";
import { withWord } from "./kept.js";

// Long enough that the second half of a double tap lands on nothing.
const PAUSE = 600;
const TURN_TO_WITNESS = 400;

export function startRolling({ refresh, receipt, complain }) {
  let busy = false;

  async function once(work) {
    if (busy) return;
    busy = $("calls").inert = $("trouble").hidden = true;
    const pause = new Promise((done) => setTimeout(done, PAUSE));
    await work().catch(complain);
    await Promise.all([refresh().catch(() => {}), pause]);
    busy = $("calls").inert = false;
  }

  async function show(item) {
    const ids = [item, ...item.others].slice(0, 20).map((roll) => `id=${roll.id}`);
    const entries = parse((await ask(`/entries?${ids.join("&")}`)).join(""));
    for (const node of entries.children) node.removeAttribute("id");
    $("result").firstElementChild.replaceChildren(entries);
    $("result").hidden = false;
    $("tray").scrollTo(0, 0);
  }

  function typedInto(form) {
    const faces = [...form.querySelectorAll("[name=face]")].map((box) => box.valueAsNumber);
    const total = form.total?.valueAsNumber ?? NaN;
    if (faces.every(Number.isNaN)) return Number.isNaN(total) ? null : { total };
    if (faces.some(Number.isNaN) || !Number.isNaN(total)) throw new Error("Give the face of every die, or only the total.");
    return { dice: faces };
  }

  async function answer(form, how) {
    const send = (body) => ask(`/api/entries/${form.dataset.id}/answer`, body);
    const body = how === "decline" ? { decline: true } : typedInto(form);
    if (!body && how === "typed") throw new Error("Type what your dice show first.");
    const call = { roll: Number(form.dataset.id), nonces: [Number(form.dataset.nonce)], seal: form.dataset.key };
    const item = await (body ? send(body) : withWord(call, receipt(), (word) => send({ word })));
    form.remove();
    await show(item);
  }

  async function start(body) {
    const item = await ask("/api/rolls", body.kind === "attack" ? { ...body, target: $("target").value } : body);
    await refresh();
    const form = $("calls").querySelector(`[data-id="${item.id}"]`);
    if (!form) await show(item);
    else if ($("own").checked) form.querySelector("details").open = true;
    else await answer(form);
  }

  addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    if (button?.dataset.start) once(() => start(JSON.parse(button.dataset.start)));
    if (button?.name && button.closest(".call")) once(() => answer(button.form, button.name));
    // The result gives way as soon as the player turns to something else.
    if (button?.id === "dismiss" || !target.closest("#tray, [data-start]")) $("result").hidden = true;
  });
  addEventListener("submit", (event) => {
    const form = event.target;
    event.preventDefault();
    if (form.matches(".call")) once(() => answer(form, "typed"));
    if (form.id === "typed") once(() => start({ kind: "roll", using: form.using.value }));
  });

  const offered = new Set();
  let open = [];
  return function witness(calls) {
    open = calls.map((waiting) => waiting.seal);
    for (const call of calls.filter((waiting) => !offered.has(waiting.seal))) {
      offered.add(call.seal);
      const give = () => withWord(call, receipt(), (word) => ask(`/api/entries/${call.roll}/witness`, { word }));
      // If it fails, another page has answered or the dice were drawn.
      setTimeout(() => open.includes(call.seal) && give().catch(() => {}), Math.min(3, call.rank) * TURN_TO_WITNESS);
    }
  };
}
