// A roll's dice: one throw each, joint faces that follow, and a resolution that shows them.
import { hexToBytes, hmac, sha256 } from "../vendor/noble-hashes.js";
import { lastOf, thrown } from "./history.js";

export const reduced = (word) => word.replace(/[^a-zA-Z0-9]/g, "").toLowerCase();

function jointFaces(nonce, word) {
  const key = hexToBytes(nonce), message = new TextEncoder().encode(`\0\0\0\0${word}`);
  let i = 0;
  return (sides) => {
    const size = BigInt(sides), fair = 2n ** 64n - (2n ** 64n % size);
    for (;;) {
      new DataView(message.buffer).setUint32(0, i++);
      const draw = new DataView(hmac(sha256, key, message).buffer).getBigUint64(0);
      // The top few draws would favour the low faces.
      if (draw < fair) return Number(draw % size) + 1;
    }
  };
}

/** Each `[entry, message]` of the latest version, as far as the command `cmd` took it. */
export function* rollFaults(history, roll, cmd) {
  const version = lastOf(roll.versions), threw = new Set();
  let resolution = null;
  for (const part of version.parts) {
    const { n, event } = part;
    if (resolution && resolution.event.status !== "waiting") {
      yield [n, `roll #${roll.n} was already resolved by #${resolution.n}`];
    }
    if (event.type === "resolution") {
      resolution = part;
      continue;
    }
    const attempt = version.event.attempts.find((theirs) => theirs.character === event.character);
    if (!attempt) {
      yield [n, `its character has no part in roll #${roll.n}`];
      continue;
    }
    if (!event.extra) {
      if (threw.has(event.character)) yield [n, `roll #${roll.n} already has this character's dice`];
      threw.add(event.character);
      if (event.cmd !== version.event.cmd && !attempt.nonce_entry) {
        yield [n, `roll #${roll.n} was not waiting for these dice`];
      }
    }
    if (event.type === "dice" && n >= cmd) {
      for (const fault of diceFaults(history, roll, attempt, event)) yield [n, fault];
    }
  }
  for (const given of version.words) {
    const dice = thrown(version, given.character).find((fell) => !fell.extra);
    if (!roll.call.blind || (dice && (dice.word ?? "") !== (given.word ?? ""))) {
      yield [roll.n, "its dice were not rolled with the word that was given in public"];
    }
  }
  const last = lastOf(version.parts);
  if (last && last !== resolution) yield [last.n, `dice fell for roll #${roll.n}, but no resolution follows`];
  if (resolution?.n >= cmd && !resolution.event.results.every((result) => showsWhatFell(roll, result))) {
    yield [resolution.n, "its faces are not those that fell"];
  }
}

function* diceFaults(history, roll, attempt, event) {
  if (event.dice.some((die) => !(die.face >= 1 && die.face <= die.sides))) {
    yield "it has a face that its die does not";
  }
  if (event.origin !== "joint") return;
  const version = lastOf(roll.versions);
  const fixed = event.follows
    ? ofItsAttack(history, roll.call, event)
    : event.cmd !== version.event.cmd && event.nonce_entry === attempt.nonce_entry;
  if (event.extra || !event.nonce_entry || !fixed) {
    return yield "its nonce is not one that an earlier call fixed for this roll";
  }
  const free = ["roll", "damage", "heal"].includes(roll.call.kind), needed = attempt.dice ?? [];
  const ofTheRules = attempt.open_ended ? among : asFixed;
  const expression = roll.call.expression || history.ruling(version)?.expression;
  if (!(free ? asWritten(event, needed, expression) : ofTheRules(event.dice, needed))) {
    yield "these are not the dice that the call fixed";
  }
  const held = history.event(event.nonce_entry), word = event.word ?? "";
  if (held?.type === "sealed") return; // Reported as a withheld opening.
  if (held?.type !== "nonce" || !/^[0-9a-f]{64}$/.test(held.nonce) || !/^[a-z0-9]{6,}$/.test(word)) {
    return yield "its nonce or its word is not in due form";
  }
  const face = jointFaces(held.nonce, event.follows ? `${word}:damage` : word);
  if (event.dice.some((die) => face(die.sides) !== die.face)) {
    yield "its faces do not follow from the nonce and the word";
  }
}

/** Whether damage has the nonce and the word that its attack was just given, and its dice. */
function ofItsAttack(history, call, event) {
  const attack = !history.voids.has(call.cause) && history.roll(call.cause);
  if (!attack) return false;
  const [first] = attack.versions;
  const fixed = attack.call.expression || history.ruling(first)?.expression || "";
  const twice = fixed.replace(/(^|[^a-z0-9])(\d*)d(?=[\d%])/g, (_, before, count) => `${before}${2 * (count || 1)}d`);
  return (
    (call.expression ?? "") === (call.critical ? twice : fixed) &&
    thrown(first, event.character).some((fell) => ["word", "nonce_entry", "cmd"].every((key) => fell[key] === event[key]))
  );
}

/** A 1 may be rerolled, and a critical's d6 may follow. */
function asFixed(dice, fixed) {
  const d20s = dice.slice(0, fixed.filter((sides) => sides === 20).length);
  const allowed = d20s.some((die) => die.face === 1) ? [fixed, [20, ...fixed]] : [fixed];
  const sides = dice.map((die) => die.sides).join();
  return allowed.some((due) => sides === due.join() || sides === [...due, 6].join());
}

/** Whether the fixed dice are there, in order. Which others were due is for the rulebook's formulas to say. */
function among(dice, fixed) {
  let found = 0;
  for (const die of dice) if (die.sides === fixed[found]) found++;
  return found === fixed.length;
}

/** The sides in a plain sum such as "2d6+3 fire". Rerolls and explosions take the rules: null. */
function written(expression = "") {
  const terms = expression.replace(/ [a-z]{2,}\b/g, "").replaceAll(" ", "").split(/[+-]/);
  const read = terms.map((term) => /^(?:(\d{0,4})d(\d+)(?:k[hl]\d*)?|\d+)$/.exec(term));
  if (read.includes(null)) return null;
  return read.flatMap(([, count, size]) => (size ? Array(Number(count || 1)).fill(Number(size)) : []));
}

function asWritten({ dice, follows }, fixed, expression) {
  const sides = dice.map((die) => die.sides), plain = written(expression);
  const runs = (all) => all.filter((size, at) => size !== all[at - 1]).join();
  if (!plain) return sides.length >= fixed.length && runs(sides) === runs(fixed);
  // Damage is called once the word is known, so only its attack's expression fixed its dice.
  return sides.join() === fixed.join() && (!follows || plain.every((size, at) => size === sides[at]));
}

function showsWhatFell(roll, { character, faces = [], natural }) {
  const fallen = roll.versions
    .flatMap((version) => thrown(version, character))
    .flatMap(({ dice = [], origin }) => dice.map((die) => ({ ...die, origin })));
  const tally = (dice) => dice.map((die) => `${die.sides} ${die.face} ${die.origin}`).sort().join();
  const kept = (role) => faces.filter((shown) => shown.role === role && !shown.dropped).map((shown) => shown.face);
  const counts = kept("d20").join() === String(natural ?? "") || [...kept("free"), ...kept("main")].includes(natural);
  return counts && tally(faces) === tally(fallen);
}
