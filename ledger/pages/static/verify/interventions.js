// Whatever came between a call and the result that now stands. None of it is a problem.
import { thrown } from "./history.js";
import { plain } from "./summary.js";

/** `kept` has, for a character whose player gave their file, the nonces that they answered. */
export function interventions(history, roll, kept) {
  const { attempts, kind, task } = roll.call;
  const cast = attempts.map((attempt) => name(history, attempt.character));
  const who = [cast.slice(0, -1).join(", "), ...cast.slice(-1)].filter(Boolean).join(" and ");
  const mention = `#${roll.n} (${who}'s ${kind.replaceAll("-", " ")}${task ? `, “${task}”` : ""})`;
  const told = ([sort, text]) => ({ entry: roll.n, kind: sort, text: plain(`${mention} ${text}`) });
  return Array.from(found(history, roll, kept), told);
}

const name = (history, character) => (character ? history.names.get(character) ?? "someone" : "GM");

function* found(history, roll, kept) {
  const voided = history.voids.get(roll.n);
  if (voided && wentWithItsHit(history, roll.call, voided.event)) return;
  if (voided) return yield ["voided", `was voided by #${voided.n}: ${voided.event.why}`];
  yield* inItsVersions(history, roll, kept);
  yield* byReactions(history, roll);
  for (const version of history.roll(roll.n, { voidedToo: true }).versions.slice(1)) {
    const by = history.voids.get(version.n);
    if (by && version.event.attempts.some((attempt) => attempt.nonce_entry || thrown(version, attempt.character).length)) {
      yield ["voided", `had further dice at #${version.n}, voided by #${by.n}`];
    }
  }
  for (const { n, event } of roll.overrulings) yield ["overruled", `was overruled by #${n}: ${event.why}`];
  if (roll.waiting) yield ["waiting", "is still waiting for dice"];
  // A reveal that leaves the result sealed has revealed nothing.
  else if (history.blind(roll.n) || !roll.verdict) yield ["waiting", "is blind, and has not been revealed"];
}

function* inItsVersions(history, roll, kept) {
  for (const [index, version] of roll.versions.entries()) {
    const rerolls = Object.values(version.event.rerolls ?? {});
    // A power is listed under the roll that it answered.
    if (index && isAReaction(history, version.event)) {
      yield* answers(history, version, kept);
      continue;
    }
    if (rerolls.includes("mistyped")) {
      yield ["amended", `had what was typed of its dice corrected, by #${version.n}`];
      continue;
    }
    const terms = (at) => judgedBy(history, roll.call, roll.versions[at]);
    if (index && (!rerolls.length || terms(index - 1) !== terms(index))) {
      yield ["amended", `was amended after the dice, by #${version.n}`];
    }
    if (rerolls.length) yield ["rerolled", `was rerolled by #${version.n}`];
    yield* answers(history, version, kept);
  }
}

function* byReactions(history, roll) {
  for (const { n, event } of history.reactions.get(roll.n) ?? []) {
    if (history.voids.has(n)) continue;
    const text = `was answered by ${name(history, event.character)}'s ${event.name}, at #${n}`;
    const unread = history.event(event.written)?.type === "sealed" ? ", from a sheet that is sealed" : "";
    if (event.written < roll.n) yield ["power", text + unread];
    else yield ["amended", `${text}, which was put on the sheet after the roll`];
  }
  // A reaction to an earlier roll may have lasted until this one.
  for (const { n, event } of roll.versions.slice(1)) {
    const used = history.event(event.power);
    if (!used?.roll || [roll.n, roll.call.cause].includes(used.roll)) continue;
    const text = `was judged again for ${name(history, used.character)}'s ${used.name}, at #${n}`;
    yield [used.written < used.roll ? "power" : "amended", text];
  }
}

const isAReaction = (history, amendment) => history.event(amendment.power)?.roll && !history.voids.has(amendment.power);

/** Whether a reaction made its attack a miss. That is listed, and is no doing of the GM's. */
function wentWithItsHit(history, damage, voiding) {
  const attack = history.voids.has(damage.cause) ? null : history.roll(damage.cause);
  const version = attack?.versions.slice(1).find(({ event }) => event.cmd === voiding.cmd);
  const resolution = version?.parts.find(({ event }) => event.type === "resolution")?.event;
  return resolution?.results[0]?.outcome === "failure" && isAReaction(history, version.event);
}

function judgedBy(history, call, version) {
  const { event } = version, ruling = history.ruling(version);
  const terms = (attempt) => [...(attempt.terms ?? []), ...(ruling?.terms?.[attempt.character] ?? [])];
  return JSON.stringify([
    (ruling ?? event).target, event.task ?? call.task ?? "", event.setback ?? call.setback ?? "",
    event.attempts.map((attempt) => [attempt.ability, terms(attempt)]),
  ]);
}

function* answers(history, version, kept) {
  for (const { character, nonce_entry, witnessed } of version.event.attempts.filter((attempt) => attempt.nonce_entry)) {
    const who = name(history, character);
    for (const event of thrown(version, character)) {
      if (witnessed && !event.word) continue; // These are counted apart.
      const words = kept.get(event.witness || character);
      if (event.type === "declined") yield ["other-dice", `called for ${who}'s joint dice, and was declined`];
      else if (event.origin !== "joint" && !event.extra) {
        yield ["other-dice", `called for ${who}'s joint dice, and got ${event.origin} ones`];
      } else if (event.word && words && event.cmd > words.since && !words.nonces.has(nonce_entry)) {
        yield ["no-word-kept", `has a word for ${who} that their device did not keep`];
      }
    }
  }
}
