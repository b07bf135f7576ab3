// An archive's lines: their place in the chain, their seals, and the events that they hold.
import { bytesToHex, hexToBytes, sha256 } from "../vendor/noble-hashes.js";
import { DICE_FIELDS, FORMAT, TYPES } from "./format.js";

const utf8 = new TextEncoder();
const digest = (hex, text) =>
  bytesToHex(sha256.create().update(hexToBytes(hex)).update(utf8.encode(text)).digest());
const isHex = (text) => typeof text === "string" && /^([0-9a-f]{2})*$/i.test(text);

export function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

const isRow = (row) =>
  Number.isSafeInteger(row?.n) && typeof row.entry === "string" && isHex(row.hash) &&
  (row.opening == null || (isHex(row.opening.salt) && typeof row.opening.event === "string"));

export class Chain {
  /** Each readable entry: `{n, sealed, event}`. Without its opening, the event's type is "sealed". */
  entries = [];
  hashes = new Map();
  last = 0;
  campaign = "";
  /** The first entry that this version does not understand, and why. */
  newer = null;

  constructor(fault) {
    this.fault = fault;
  }

  add(line, place) {
    const row = parsed(line);
    if (!isRow(row)) {
      if (place === 1) throw new Error("That is not an archive. Choose a file like players.jsonl.");
      return this.fault(this.last + 1, `line ${place}: it is not a line of an archive`);
    }
    const { n, entry, opening } = row, hash = row.hash.toLowerCase();
    if (n <= this.last) return this.fault(n, `line ${place}: it is repeated or out of order`);
    if (n !== this.last + 1) {
      this.fault(n, `entry ${this.last + 1} should come here: entries are missing or out of order`);
    } else if (digest(this.hashes.get(this.last) ?? "00".repeat(32), entry) !== hash) {
      this.fault(n, "its hash does not match its text and the entry before it");
    }
    this.hashes.set((this.last = n), hash);

    const outer = parsed(entry), sealed = outer?.type === "sealed";
    if (opening) this.fault(n, openingFault(outer, opening));
    const event = sealed && opening ? { ...parsed(opening.event), at: outer.at, cmd: outer.cmd } : outer;
    if (typeof event?.type !== "string") return this.fault(n, "it cannot be read");
    if (n === 1) this.campaign = event.id;
    const what = novelty(event);
    if (what) this.newer ??= { n, what };
    else this.entries.push({ n, sealed, event });
  }
}

function openingFault(outer, { salt, event }) {
  // With a salt of any other length, one seal could open to two events.
  if (salt.length !== 64) return "its salt is not 32 bytes long";
  if (outer?.type !== "sealed") return "it has an opening but is not sealed";
  if (outer.seal !== digest(salt, event)) return "its opening does not match its seal";
}

function novelty(event) {
  if (!TYPES.includes(event.type)) return `it has the type ${event.type}`;
  if (event.type === "campaign" && event.format > FORMAT) return `it is in format ${event.format}`;
  // A new field on dice may change how their faces are derived, so it cannot be passed over.
  const field = event.type === "dice" && Object.keys(event).find((key) => !DICE_FIELDS.includes(key));
  if (field) return `its dice have the field ${field}`;
}
