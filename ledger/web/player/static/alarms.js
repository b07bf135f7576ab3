// What a player must be told: a word that was swapped, a history that shrank, receipts that are gone.
import { $, ask } from "../shared/ask.js";
import { blocked, kept, mark } from "./kept.js";

const heeded = new Set();

function raise(key, text, { mild = false, heed = () => heeded.add(key) } = {}) {
  if (heeded.has(key) || $(key)) return;
  const alarm = Object.assign(document.createElement("p"), { id: key, textContent: text, className: mild ? "mild" : "" });
  const onclick = () => (heed(), alarm.remove());
  alarm.append(Object.assign(document.createElement("button"), { textContent: mild ? "I see" : "I have told them", onclick }));
  $("alarms").append(alarm);
}

async function checkWord(sent) {
  const roll = await ask(`/api/entries/${sent.roll}`).catch((error) => {
    if (error.status !== 404) throw error;
  });
  const settle = () => mark(sent.word, { settled: true });
  if (roll?.results?.some((result) => result.word === sent.word)) return mark(sent.word, { settled: true, delivered: true });
  // A word that may never have arrived proves nothing.
  if (sent.delivered === false) return roll?.status === "waiting" || settle();
  // An amendment has new dice, and the check under Proof looks behind it.
  if (roll?.corrections?.length) return settle();
  const text = `Roll #${sent.roll} was NOT made with the word that this phone sent. Do not trust it: save your receipts under Proof, and tell the table.`;
  raise(`swapped-${sent.word}`, text, { heed: settle });
}

export async function checkAll(receipt) {
  const { receipts, words } = kept();
  const [, last, hash] = receipt.split(":");
  const contradicts = ([, n, other]) => Number(n) > Number(last) || (n === last && other !== hash);
  if (receipts.some((receipt) => contradicts(receipt.split(":")))) {
    // Another tab may simply have heard of more by now.
    const [, now] = (await ask("/api/me")).receipt.split(":");
    if (now === last) raise("shorter", "The ledger is not what it was: it may have been restored from a backup. Check it under Proof.");
  }
  if (blocked) raise("blocked", "This browser will not store your receipts. You can roll, but save them under Proof before you close the page.", { mild: true });
  else if (!words.length && "hasRolled" in document.body.dataset) {
    raise("gone", "This browser has none of your earlier receipts: they were cleared, or are on another device. If you saved them, load them under Proof.", { mild: true });
  } else $("gone")?.remove();
  for (const sent of words.filter((word) => !word.settled)) await checkWord(sent);
}
