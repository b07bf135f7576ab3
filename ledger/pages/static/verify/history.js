// The entries so far: what is voided, and each call with all that followed it.

// Safari before 15.4 has no `at`.
export const lastOf = (items) => items[items.length - 1];

const OF_A_ROLL = ["word", "dice", "declined", "resolution", "amendment", "overruling"];

/** The entries that an event answers, ends, corrects or disputes. It shares their secrecy. */
export function corrected(event) {
  if (OF_A_ROLL.includes(event.type)) return [event.call];
  if (["ending", "dispute", "settlement"].includes(event.type)) return [event.target];
  return event.type === "void" ? event.targets : [];
}

export class History {
  entries = new Map();
  /** For each voided entry, the void. */
  voids = new Map();
  names = new Map();
  /** For each nonce, the entries that answered it with a word. */
  answers = new Map();
  /** For each roll, the uses of powers that answered it. */
  reactions = new Map();
  #revealed = new Set();
  #voiding = [];
  #following = new Map();

  event(n) {
    return this.entries.get(n)?.event;
  }

  add(entry) {
    const { n, event } = entry;
    this.entries.set(n, entry);
    if (event.type === "call") this.#following.set(n, []);
    if (OF_A_ROLL.includes(event.type)) this.#following.get(event.call)?.push(entry);
    if (event.type === "character") this.names.set(n, event.name);
    if (["introduction", "rename"].includes(event.type)) this.names.set(event.character, event.name);
    if (event.nonce_entry) this.answers.set(event.nonce_entry, [...(this.answers.get(event.nonce_entry) ?? []), entry]);
    if (event.type === "power" && event.roll) this.reactions.set(event.roll, [...(this.reactions.get(event.roll) ?? []), entry]);
    if (event.type === "reveal") this.#revealed.add(event.target);
    if (event.type === "void") this.#void(entry);
  }

  #void(entry) {
    this.#voiding.push(entry);
    // Voids count newest first, so the void of a void unsettles them all.
    const unsettles = entry.event.targets.some((n) => this.event(n)?.type === "void");
    if (unsettles) this.voids.clear();
    for (const voiding of unsettles ? [...this.#voiding].reverse() : [entry]) {
      if (this.voids.has(voiding.n)) continue;
      for (const n of voiding.event.targets) if (n > 1 && n < voiding.n) this.voids.set(n, voiding);
    }
  }

  /** A call and its amendments are its `versions`, each with its dice and resolutions as `parts`. */
  roll(n, { voidedToo = false } = {}) {
    if (!this.#following.has(n)) return null;
    const call = this.event(n), versions = [{ n, event: call, parts: [], words: [] }], overrulings = [];
    let verdict = null;
    for (const entry of this.#following.get(n)) {
      if (this.voids.has(entry.n) && !voidedToo) continue;
      const { event } = entry;
      if (event.type === "amendment") {
        versions.push({ n: entry.n, event, parts: [], words: [] });
        verdict = null;
      } else if (event.type === "word") {
        lastOf(versions).words.push(event);
      } else if (event.type === "overruling") {
        if (verdict) overrulings.push(entry);
      } else {
        lastOf(versions).parts.push(entry);
        if (event.type === "resolution" && (verdict?.status ?? "waiting") === "waiting") verdict = event;
      }
    }
    const { event, words } = lastOf(versions);
    const awaited = (attempt) => attempt.nonce_entry && !words.some((given) => given.character === attempt.character);
    const waiting = verdict ? verdict.status === "waiting" : !call.blind || event.attempts.some(awaited);
    return { n, call, versions, overrulings, verdict, waiting };
  }

  /** Whether it is a blind call whose results are still secret. */
  blind(n) {
    return this.#following.has(n) && this.event(n).blind && !this.#revealed.has(n);
  }

  /** What a version's ruling holds, if it has one that is open. */
  ruling(version) {
    const held = this.event(version.event.ruling);
    return held?.type === "ruling" ? held : null;
  }
}

/** One character's dice in a version, or their refusal to roll. */
export const thrown = (version, character) =>
  version.parts.map((part) => part.event).filter((event) => event.character === character);
