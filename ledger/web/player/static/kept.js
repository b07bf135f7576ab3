// The receipts and words that this browser keeps, so that its player need not trust the GM.
import { random } from "../shared/ask.js";

const character = Number(document.body.dataset.character);
const shelf = `campaign-ledger:${document.body.dataset.campaign}:${character}`;
let held = { receipts: [], words: [], archives: [], times: {}, heeded: [] };
export let blocked = false;

// Read afresh each time, since two tabs may share it.
export function kept() {
  try {
    held = { ...held, ...(blocked ? {} : JSON.parse(localStorage.getItem(shelf))) };
  } catch {
    blocked = true;
  }
  return { ...held, character };
}

export function keep(change) {
  held = kept();
  change(held);
  try {
    localStorage.setItem(shelf, JSON.stringify(held));
  } catch {
    blocked = true;
  }
}

export const entryOf = (receipt) => Number(receipt.split(":")[1]);

function hold(store, receipt) {
  if (!store.receipts.length) store.since = entryOf(receipt);
  // A later receipt from a rewritten ledger must not replace the one that would expose it.
  if (!store.receipts.includes(receipt)) {
    store.receipts.push(receipt);
    store.times[receipt] = Date.now();
  }
  // Storage is small, so the older ones are thinned out. Only a new one needs its time.
  if (store.receipts.length > 2000) store.receipts = store.receipts.filter((_, i) => i % 2 || i > 1500);
  store.times = Object.fromEntries(Object.entries(store.times).filter(([, time]) => time > Date.now() - 3_600_000));
}

export const keepReceipt = (receipt) => keep((store) => hold(store, receipt));

// Sends a word that nobody could have predicted, having first kept it with a receipt for the call.
export async function withWord({ roll, nonces, seal }, receipt, send) {
  // The GM may have seen a word that got no answer, so a retry of that very call sends it again.
  let word = kept().words.find((sent) => sent.seal === seal && sent.delivered === false)?.word;
  if (!word) {
    word = random(16);
    keepReceipt(receipt);
    const sent = nonces.map((nonce_entry) => ({ receipt, roll, nonce_entry, word, seal, delivered: false }));
    keep((store) => store.words.push(...sent));
  }
  const result = await send(word);
  mark(word, { delivered: true });
  return result;
}

export function mark(word, marks) {
  keep((store) => store.words.filter((sent) => sent.word === word).forEach((sent) => Object.assign(sent, marks)));
}

/** Returns how many receipts and words the file had. */
export function takeIn(file) {
  const ours = (receipt) => typeof receipt === "string" && receipt.startsWith(document.body.dataset.campaign);
  const isList = (list, test) => Array.isArray(list) && list.every(test);
  const isOurs =
    file?.character === character &&
    isList(file.receipts, ours) &&
    isList(file.archives ?? [], ours) &&
    isList(file.words, (sent) => ours(sent?.receipt));
  if (!isOurs) throw new Error("That file does not hold this character's receipts.");
  keep((store) => {
    for (const receipt of file.receipts) {
      store.times[receipt] = Math.min(store.times[receipt] ?? Infinity, file.times?.[receipt] ?? 0);
    }
    for (const list of ["receipts", "archives"]) store[list] = [...new Set([...(file[list] ?? []), ...store[list]])];
    store.words.push(...file.words.filter((sent) => !store.words.some((own) => own.word === sent.word)));
    store.since = Math.min(store.since ?? 0, file.since ?? 0);
  });
  return [file.receipts.length, file.words.length];
}
