// What a player must be told: a word that was swapped, a history that shrank, receipts that are gone.
import { $, ask, on, oneAtATime } from "../shared/ask.js";
import { parse } from "../shared/morph.js";
import { changing } from "../shared/presses.js";
import { blocked, entryOf, keep, kept, mark } from "./kept.js";

const LOAD = `<label class="button file">Load saved receipts<input type="file" data-load
  accept=".json,application/json"></label>`;
const SHRANK = "The ledger is not what it was: it may have been restored from a backup. Check it under Proof.";
const BLOCKED = "This browser will not store your receipts. Save them under Proof before you close the page.";
const GONE = "This browser has none of your earlier receipts. You can roll without them.";
const swapped = (roll) =>
  `Roll #${roll} was NOT made with the word that this phone sent. ` +
  "Do not trust it: save your receipts under Proof, and tell the table.";

/** Whether the roll was made with another word than the one that this phone sent. */
async function wasSwapped(sent) {
  const roll = await ask(`/api/entries/${sent.roll}`).catch((error) => {
    if (error.status !== 404) throw error;
  });
  if (roll?.results?.some((result) => result.word === sent.word)) mark(sent.word, { settled: true, delivered: true });
  // A word that may never have arrived proves nothing.
  else if (sent.delivered === false) mark(sent.word, { settled: roll?.status !== "waiting" });
  // An amendment has new dice, and the check under Proof looks behind it.
  else if (roll?.corrections?.length) mark(sent.word, { settled: true });
  else return true;
}

/** The newest receipt here that the ledger no longer bears out. */
async function contradicted(receipt) {
  const contradicts = (held) => entryOf(held) > entryOf(receipt) || (entryOf(held) === entryOf(receipt) && held !== receipt);
  const newest = kept().receipts.filter(contradicts).pop();
  // This phone may simply have heard of more by now.
  return newest && (await ask("/api/me")).receipt === receipt ? newest : null;
}

async function* found() {
  const lost = await contradicted($("screen").dataset.receipt);
  if (lost) yield { key: lost, text: SHRANK };
  for (const sent of kept().words.filter(({ settled, word }) => !settled && !kept().heeded.includes(word))) {
    if (await wasSwapped(sent)) yield { key: sent.word, text: swapped(sent.roll) };
  }
  if (blocked) yield { key: "blocked", mild: true, text: BLOCKED };
  else if (Number(document.body.dataset.rolledAt) <= kept().since && !kept().words.length) {
    yield { key: "gone", mild: true, offer: LOAD, text: GONE };
  }
}

function alarm({ key, text, mild, offer = "" }) {
  const heed = `<button type="button" data-heed>${mild ? "I see" : "I have told them"}</button>`;
  const node = parse(`<div class="${mild ? "mild" : ""}"><p></p>${offer}${heed}</div>`).firstChild;
  node.firstChild.textContent = text;
  node.dataset.key = key;
  return node;
}

export const checkAlarms = oneAtATime(async () => {
  const alarms = [];
  for await (const one of found()) if (!kept().heeded.includes(one.key)) alarms.push(one);
  const shown = [...$("alarms").children].map((node) => node.dataset.key);
  if (shown.join() === alarms.map(({ key }) => key).join()) return;
  changing(() => $("alarms").replaceChildren(...alarms.map(alarm)));
});

on("click", "[data-heed]", ({ parentNode: heeded }) => {
  keep((store) => store.heeded.push(heeded.dataset.key));
  changing(() => heeded.remove());
});
