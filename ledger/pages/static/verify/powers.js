// Whether a power was on the sheet and was paid for, and whether an amendment that claims to be one could be.
import { lastOf } from "./history.js";

/** For each reaction, as "rerolls|terms": how it takes the dice again, and what it brings besides its effects. */
const DOES = {
  "": "|",
  reroll: "new|",
  "reroll and keep best": "best|",
  "replace the d20": "new|foretold",
  succeed: "|success",
};
const NOT_DERIVED = ["lock", "reopening", "success", "foretold", "help", "inspiration", "unable", "dying"];

/** As the sheet had it. Null if that entry is sealed, and undefined if it has no such power. */
function written(history, used) {
  const sheet = history.event(used.written);
  if (sheet?.type === "sealed") return null;
  const owner = sheet?.type === "character" ? used.written : sheet?.character;
  return owner === used.character ? sheet.traits?.find((line) => line.power && line.name === used.name)?.power : undefined;
}

export function* powerFaults(history, { event, sealed }) {
  if (event.type === "power") yield* useFaults(history, event, sealed);
  if (event.type === "circumstance" && !event.power && (event.roll || event.passing)) {
    yield "only a power can be brought to bear on one roll";
  }
  if (event.type === "count" && (event.giver ?? 0) === (event.taker ?? 0)) yield "its giver is its taker too";
  if (!event.power || !["amendment", "circumstance"].includes(event.type)) return;
  const used = history.event(event.power);
  if (used?.type === "sealed") return;
  // What hangs on a save or an attack comes when that is settled.
  if (used?.type !== "power" || !(event.cause || used.cmd === event.cmd)) {
    return yield `#${event.power} is not a use of a power that it can be part of`;
  }
  const power = written(history, used);
  const fits = event.type === "amendment" ? isItsReaction(history, event, sealed, used, power) : isItsEffect(event, used, power);
  if (!fits) yield `it is not what ${used.name} does`;
}

function* useFaults(history, used, sealed) {
  if (!(used.written < used.cmd) || used.roll >= used.cmd) return yield "it refers to an entry that does not come before it";
  const power = written(history, used), answered = history.entries.get(used.roll);
  if (power === undefined || power?.always) yield `${used.name} was not on the sheet to be used`;
  if (!answered || answered.event.type === "sealed") return;
  if (answered.event.type !== "call" || history.voids.has(used.roll)) yield `it answers #${used.roll}, where no roll stands`;
  else if (sealed && !answered.sealed && !history.blind(used.roll)) {
    yield `it is sealed, but the roll #${used.roll} that it answers is not`;
  }
}

/** What a power costs comes right after its use. */
export function* unpaid(history, command) {
  for (const { n, event: used } of command.filter((entry) => entry.event.type === "power")) {
    const pays = (_, place) => {
      const paid = command.find((entry) => entry.n === n + 1 + place)?.event;
      if (paid?.type === "sealed") return true;
      const isSpent = paid?.type === "count" && !paid.taker && paid.count > 0;
      return isSpent && paid.power === n && paid.giver === used.character;
    };
    if (!(written(history, used)?.spends ?? []).every(pays)) yield [n, `${used.name} was not paid for`];
  }
}

const inOrder = (_, part) => (part?.constructor === Object ? Object.entries(part).sort() : part);
const asText = (value) => JSON.stringify(value, inOrder);

/** Those of `some` that are left when each of `others` has taken one that is just like it. */
function without(some, others) {
  const left = others.map(asText);
  return some.filter((each) => {
    const place = left.indexOf(asText(each));
    if (place >= 0) left.splice(place, 1);
    return place < 0;
  });
}

function isItsEffect(effect, used, power) {
  const meant = used.targets ?? [used.character];
  if (!effect.characters?.every((who) => meant.includes(who)) || effect.terms) return false;
  if (effect.cause && (effect.roll || effect.passing)) return false;
  if (effect.label !== used.name) return !!effect.cause && (!power || !!power.drains) && isADrain(effect);
  return !power || !without(effect.effects ?? [], power.effects ?? []).length;
}

function isADrain({ label, effects = [] }) {
  const lowers = ({ does, on, value }) => does === "modifier" && `${on}` === "max hp" && value < 0;
  return /^drain by #\d+$/.test(label) && effects.length === 1 && effects.every(lowers);
}

/** With no `power` at hand, it may be any that there can be. */
function isItsReaction(history, amendment, sealed, used, power) {
  const { call, versions } = history.roll(amendment.call);
  const answered = used.roll && [amendment.call, call.cause].includes(used.roll);
  if (!answered && !lastsUntil(amendment.call, used, power)) return false;
  const [before, after] = [lastOf(versions), { event: amendment }].map((version) => whole(history, call, version));
  if (before.frame !== after.frame || (after.open && (!before.open || before.target !== after.target))) return false;
  const gone = without(before.terms, after.terms), fresh = without(after.terms, before.terms);
  // A stronger effect takes the place of one with its label.
  if (!gone.every((term) => isDerived(term) && bare(term.label || term.facts?.join("")) === bare(used.name))) return false;
  // A sealed effect's term would be in the ruling.
  const isLent = (n) => n > amendment.power && (sealed || history.event(n)?.type !== "sealed");
  if (!fresh.filter(isDerived).every((term) => term.sources.every(isLent))) return false;
  const brought = fresh.filter((term) => !isDerived(term)).map((term) => term.kind);
  const did = `${Object.values(amendment.rerolls ?? {})}|${brought}`;
  if (!answered) return did === DOES[""] && [...fresh, ...gone].every((term) => term.kind === "guard");
  // It only adds to the damage of the attack that it answers.
  if (used.roll !== amendment.call) return did === DOES[""];
  return power ? did === DOES[power.reaction ?? ""] : Object.values(DOES).includes(did);
}

/** Whether it may raise an armour class against an attack that was made between its own roll and its use. */
function lastsUntil(later, used, power) {
  const lasts = !power || ((power.rounds || power.until || power.concentration) && !power.once);
  return lasts && used.roll < later && later < used.cmd;
}

/** One version with its ruling put back, if that is open. Its `frame` is what no reaction changes. */
function whole(history, call, version) {
  const { event } = version, ruling = history.ruling(version);
  const termsOf = ({ character, terms = [] }) =>
    [...terms, ...(ruling?.terms?.[character] ?? [])].map((term) => ({ ...term, character }));
  const attempts = event.attempts.map(({ terms, dice, nonce_entry, ...rest }) => rest);
  return {
    open: !event.ruling || !!ruling,
    target: (ruling ?? event).target,
    terms: event.attempts.flatMap(termsOf),
    frame: asText([event.task ?? call.task ?? "", event.setback ?? call.setback ?? "", attempts]),
  };
}

const isDerived = (term) => term.sources?.length > 0 && !NOT_DERIVED.includes(term.kind);
const bare = (label = "") => label.normalize("NFKC").toUpperCase().replace(/[^\p{L}\p{N}]/gu, "");
