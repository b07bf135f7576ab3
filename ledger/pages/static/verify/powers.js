// Whether a power was on the sheet, and whether an amendment that claims to be one could be.
const REDONE = { reroll: "new", "reroll and keep best": "best", "replace the d20": "new" };

/** As the sheet had it. Null if that entry is sealed, and undefined if it has no such power. */
function written(history, used) {
  const sheet = history.event(used.written);
  if (sheet?.type === "sealed") return null;
  const owner = sheet?.type === "character" ? used.written : sheet?.character;
  return owner === used.character ? sheet.traits?.find((line) => line.power && line.name === used.name)?.power : undefined;
}

export function* powerFaults(history, event) {
  if (event.type === "power") {
    if (!(event.written < event.cmd) || event.roll >= event.cmd) yield "it refers to an entry that does not come before it";
    else if (written(history, event) === undefined) yield `${event.name} was not on the sheet to be used`;
  }
  const used = event.type === "amendment" && event.power ? history.event(event.power) : { type: "sealed" };
  if (used?.type === "sealed") return;
  if (used?.type !== "power" || used.cmd !== event.cmd) return yield `#${event.power} is not a use of a power that it can be part of`;
  const power = written(history, used), call = history.event(event.call);
  const redone = Object.values(event.rerolls ?? {}).join();
  const fits = [event.call, call?.cause].includes(used.roll) && (!power || redone === (REDONE[power.reaction] ?? ""));
  if (!fits || saidByTheGm(event) > saidByTheGm(history.roll(event.call).versions.pop().event)) yield `it is not what ${used.name} does`;
}

/** How many of its public terms have no source. A power adds none of those. */
const saidByTheGm = (version) => version.attempts.flatMap((attempt) => attempt.terms ?? []).filter((term) => !term.sources).length;
