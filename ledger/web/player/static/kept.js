// The receipts and words that this browser keeps, so that its player need not trust the GM.
const character = Number(document.body.dataset.character);
const shelf = `campaign-ledger:${document.body.dataset.campaign}:${character}`;
let held = { receipts: [], words: [], archives: [] };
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

export function keepReceipt(receipt) {
  // A later receipt from a rewritten ledger must not replace the one that would expose it.
  keep((all) => {
    if (!all.receipts.includes(receipt)) all.receipts.push(receipt);
    // Storage is small, so the older ones are thinned out.
    if (all.receipts.length > 2000) all.receipts = all.receipts.filter((_, i) => i % 2 || i > 1500);
  });
}

// Sends a word that nobody could have predicted, having first kept it with a receipt for the call.
export async function withWord({ roll, nonces, seal }, receipt, send) {
  // The GM may have seen a word that got no answer, so a retry of that very call sends it again.
  let word = kept().words.find((sent) => sent.seal === seal && sent.delivered === false)?.word;
  if (!word) {
    word = [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
    keep((all) => all.words.push(...nonces.map((nonce_entry) => ({ receipt, roll, nonce_entry, word, seal, delivered: false }))));
  }
  const result = await send(word);
  mark(word, { delivered: true });
  return result;
}

export function mark(word, marks) {
  keep((all) => all.words.filter((sent) => sent.word === word).forEach((sent) => Object.assign(sent, marks)));
}

export function takeIn(file) {
  if (file.character !== character || !file.receipts?.every((receipt) => receipt.startsWith(document.body.dataset.campaign))) {
    throw new Error("That file does not hold this character's receipts.");
  }
  keep((all) => {
    for (const list of ["receipts", "archives"]) all[list] = [...new Set([...(file[list] ?? []), ...all[list]])];
    all.words.push(...file.words.filter((sent) => !all.words.some((own) => own.word === sent.word)));
  });
}
