// Going through the entries a command at a time: could an honest ledger have written this?
import { rollFaults } from "./dice.js";
import { ALWAYS_PUBLIC, ALWAYS_SEALED } from "./format.js";
import { History, corrected, lastOf, thrown } from "./history.js";
import { powerFaults, unpaid } from "./powers.js";

const COMMITMENTS = ["ruling", "nonce"];
const RESULTS = ["dice", "declined", "resolution"];
const OF_A_VERSION = ["word", ...RESULTS];
const MAY_BE_BLIND = [...RESULTS, "amendment", "overruling"];

export function commands(entries) {
  const found = [];
  for (const entry of entries) {
    if (found.length && lastOf(found)[0].event.cmd === entry.event.cmd) lastOf(found).push(entry);
    else found.push([entry]);
  }
  return found;
}

export class Record {
  history = new History();
  /** The rolls that called for a player's joint dice. */
  called = new Set();
  /** NPCs' rolls that were offered to the players' pages: those that got a word, and the rest. */
  witnessed = { joint: 0, drawn: 0 };
  #changed = new Set();
  #secrets = new Set();
  #nonces = new Set();

  constructor(fault) {
    this.fault = fault;
  }

  check(command) {
    const [{ n: first, event }] = command;
    if (event.cmd !== first) this.fault(first, `it claims to be part of command ${event.cmd}`);
    try {
      const honest = command.filter((entry) => this.#admit(entry));
      this.#commitments(honest);
      for (const fault of unpaid(this.history, honest)) this.fault(...fault);
      this.#rolls(honest, first);
    } catch {
      // Fields are not checked for their shape, so a forgery may lack anything.
      this.fault(first, "its command cannot be read");
    }
  }

  /** The rolls that are worth a second look, in order. */
  noticed() {
    const numbers = new Set([...this.called, ...this.#changed, ...this.history.voids.keys()]);
    return [...numbers].filter((n) => this.history.event(n)?.type === "call").sort((a, b) => a - b);
  }

  /** Reports what is wrong with an entry by itself, and says whether it has any effect. */
  #admit(entry) {
    const { n, event, sealed } = entry;
    for (const message of this.#faults(entry)) this.fault(n, message);
    if (sealed) {
      this.#secrets.add(n);
      const open = corrected(event).find((target) => !this.#secrets.has(target));
      if (open !== undefined && !(MAY_BE_BLIND.includes(event.type) && this.history.blind(open))) {
        this.fault(n, `it is sealed, yet answers or corrects public #${open}`);
        return false;
      }
    }
    if (event.type === "reveal") for (const opened of event.opens) this.#secrets.delete(opened);
    if (event.attempts?.some((attempt) => attempt.nonce_entry && !attempt.witnessed)) this.called.add(event.call ?? n);
    if (["amendment", "overruling"].includes(event.type) || event.witness) this.#changed.add(event.call);
    if (event.type === "power" && event.roll) this.#changed.add(event.roll);
    this.history.add(entry);
    return true;
  }

  *#faults({ n, event, sealed }) {
    const { type } = event;
    if ((n === 1) !== (type === "campaign")) yield "a campaign starts at entry 1, and only there";
    if (sealed && ALWAYS_PUBLIC.includes(type)) yield "it is sealed, but is of a kind that is always public";
    if (!sealed && ALWAYS_SEALED.includes(type)) yield "a ruling or a nonce must be sealed";
    const nonces = type === "dice" && event.nonce_entry ? [event.nonce_entry] : [];
    const opened = type === "reveal" ? event.opens : nonces;
    if ([...corrected(event), ...opened].some((target) => !(target > 0 && target < n))) {
      yield "it refers to an entry that does not come before it";
    }
    for (const target of opened) {
      if (this.history.event(target)?.type === "sealed") yield `it opens #${target}, whose opening is withheld`;
    }
    if (type === "nonce") {
      if (this.#nonces.has(event.nonce)) yield "its nonce has been used before";
      this.#nonces.add(event.nonce);
    }
    if (type === "void") yield* this.#voidFaults(event.targets);
    yield* powerFaults(this.history, { n, event, sealed });
  }

  *#voidFaults(targets) {
    const amended = new Set();
    for (const n of [...targets].sort((a, b) => a - b)) {
      const { type, call } = this.history.event(n) ?? {};
      if (type === "amendment") amended.add(call);
      if (type === "campaign" || type === "reveal") yield `#${n} cannot be voided`;
      if (COMMITMENTS.includes(type) || (OF_A_VERSION.includes(type) && !amended.has(call))) {
        yield `it voids #${n}, which is only part of a roll`;
      }
    }
  }

  /** Each ruling and nonce comes before its call, in the same command, and is named once. */
  #commitments(command) {
    const unnamed = new Map(command.filter((entry) => entry.sealed).map((entry) => [entry.n, entry.event]));
    for (const { n, event } of command.filter((entry) => ["call", "amendment"].includes(entry.event.type))) {
      const claims = [...event.attempts.map((attempt) => [attempt.nonce_entry, "nonce"]), [event.ruling, "ruling"]];
      for (const [at, kind] of claims.filter(([at]) => at != null)) {
        const held = unnamed.get(at);
        unnamed.delete(at);
        if (!held || at > n) this.fault(n, `its ${kind} #${at} was not sealed for it, just before it`);
        else if (held.type !== "sealed" && (held.type !== kind || held.call !== (event.call ?? n))) {
          this.fault(n, `#${at} is not a ${kind} for this call`);
        }
      }
    }
    for (const [n, held] of unnamed) {
      if (COMMITMENTS.includes(held.type)) this.fault(n, "no call in its command names it");
    }
  }

  #rolls(command, cmd) {
    const parts = command.filter((entry) => [...OF_A_VERSION, "amendment"].includes(entry.event.type));
    for (const [n, latest] of new Map(parts.map((part) => [part.event.call, part.n]))) {
      const roll = !this.history.voids.has(n) && this.history.roll(n);
      if (!roll) this.fault(latest, `#${n} is not a call that still counts`);
      else if (roll.versions.filter((each) => each.n >= cmd).length > 1) {
        this.fault(latest, `one command gives #${n} more than one version`);
      } else this.#roll(roll, cmd);
    }
  }

  #roll(roll, cmd) {
    for (const fault of rollFaults(this.history, roll, cmd)) this.fault(...fault);
    const version = lastOf(roll.versions);
    for (const npc of version.event.attempts.filter((attempt) => attempt.witnessed && attempt.nonce_entry)) {
      const [dice] = thrown(version, npc.character);
      if (dice?.cmd === cmd) this.witnessed[dice.origin === "joint" && dice.witness ? "joint" : "drawn"]++;
    }
  }
}
