// Holding a history to what a player kept: their receipts and their words.
import { reduced } from "./dice.js";

// A receipt that came from the GM's computer moments ago shows only that it agrees with itself.
const FRESH = 10 * 60_000;

function receipt(text) {
  // A chat may wrap it in backticks or break it over lines, and its label may come along.
  const token = String(text).replace(/[\s`]/g, "").toLowerCase();
  const found = /^(?:[^:]*:)?([^:]+):([1-9][0-9]{0,14}):([0-9a-f]{64})$/.exec(token);
  if (!found) {
    throw new Error(
      `“${String(text).slice(0, 120)}” is not a receipt. Paste all of it: the campaign's id, an ` +
        "entry's number and 64 hex digits, with colons between.",
    );
  }
  return { campaign: found[1], n: Number(found[2]), hash: found[3] };
}

export class Claims {
  constructor(kept) {
    const { character = 0, receipts = [], words = [], archives = [], since = 0, times = {} } = kept ?? {};
    this.character = Number(character);
    this.since = Number(since);
    this.words = words.map((word) => ({
      ...word, roll: Number(word.roll), nonce_entry: Number(word.nonce_entry), pinned: receipt(word.receipt).n,
    }));
    this.receipts = [...new Set([...receipts, ...words.map((word) => word.receipt)])].map((text) => ({
      ...receipt(text), fresh: Date.now() - times[text] < FRESH,
    }));
    this.archives = archives.map(receipt);
  }

  get delivered() {
    return this.words.filter((word) => word.delivered !== false);
  }

  /** Play goes on after a download. Returns how many receipts are that much newer. */
  dropLater(chain, history) {
    if (!this.archives.some((archive) => archive.n === chain.last && !receiptFault(chain, archive))) return 0;
    const before = this.receipts.length;
    this.receipts = this.receipts.filter((held) => held.n <= chain.last);
    this.words = this.words.filter((word) => history.answers.has(word.nonce_entry));
    return before - this.receipts.length;
  }

  /** Returns the last entry that a receipt vouches for. */
  check(chain, history, fault) {
    let proved = null;
    for (const word of chain.newer ? [] : this.delivered) fault(word.roll, wordFault(history, word));
    for (const held of this.receipts) {
      const message = receiptFault(chain, held);
      if (message) fault(held.n, message);
      else if (!held.fresh) proved = Math.max(proved, held.n);
    }
    return proved;
  }

  /** For each character whose player gave a file, the nonces that it has a word for. */
  answered(history) {
    const nonces = new Set(this.words.map((word) => word.nonce_entry));
    // An older file shows whose it is only by the calls that it answered.
    const seats = this.character ? [this.character] : [...history.entries.values()]
      .flatMap(({ event }) => (event.type === "call" ? event.attempts : [event]))
      .filter((attempt) => nonces.has(attempt.nonce_entry))
      .map((attempt) => attempt.character);
    // A word that may never have arrived vouches only for dice that were rolled with it.
    for (const word of this.words) if (word.delivered === false && wordFault(history, word)) nonces.delete(word.nonce_entry);
    return new Map(seats.map((seat) => [seat, { nonces, since: this.since }]));
  }

  /** How many of this player's joint rolls were made before their device began to keep words. */
  tooEarly(history) {
    const kept = new Set(this.words.map((word) => word.nonce_entry));
    const theirs = ({ event }) => event.word && (event.witness || event.character) === this.character && event.cmd <= this.since;
    return [...history.answers].filter(([nonce, answers]) => !kept.has(nonce) && answers.some(theirs)).length;
  }
}

function receiptFault(chain, { campaign, n, hash }) {
  if (chain.campaign && chain.campaign !== campaign) return `the receipt is for another campaign (${campaign})`;
  if (n > chain.last) return `this history is shorter than the receipt: it ends at entry ${chain.last}`;
  if (chain.hashes.get(n) !== hash) return "this history differs from the receipt, at this entry or before it";
}

function wordFault(history, { roll, nonce_entry: nonce, word, pinned }) {
  const answer = history.answers.get(nonce)?.find((entry) => entry.event.call === roll);
  if (!answer) return "the player sent a word for it, but no dice in this history were rolled with that word";
  const recorded = answer.event.word ?? "";
  if (recorded !== reduced(word)) return `it was rolled with the word '${recorded}', not the player's`;
  // The nonce and the call are one command, and the receipt must take in all of it.
  let last = nonce;
  while (history.event(last + 1) && history.event(last + 1).cmd === history.event(nonce)?.cmd) last++;
  if (pinned < last || pinned >= answer.n) return "the player's receipt does not cover the call";
}
