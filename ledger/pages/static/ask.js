// Requests to the page's own link. Whatever goes wrong comes out as a sentence.
export const link = location.pathname;
export const $ = (id) => document.getElementById(id);

export async function fetched(path, how = {}, seconds = 8) {
  const response = await fetch(link + path, { ...how, signal: AbortSignal.timeout(seconds * 1000) }).catch(() => {
    throw new Error("The GM's computer cannot be reached. Try again.");
  });
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({}));
  const message = refusal.detail ?? `The GM's computer is not answering (${response.status}). Try again.`;
  // Without a detail it came from a proxy, and says nothing of the link or the command.
  throw Object.assign(new Error(message), refusal, { status: refusal.detail && response.status });
}

export async function ask(path, body, seconds) {
  const how = body && { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  return (await fetched(path, how, seconds)).json().catch(() => {
    throw new Error("The answer was cut short. Try again.");
  });
}

// However often it is asked for, the work runs once at a time, and once more if it was asked meanwhile.
export function oneAtATime(work) {
  let last = Promise.resolve();
  let next = null;
  return () => (next ??= last = last.catch(() => {}).then(() => ((next = null), work())));
}
