/** Times that are true or unknown. A device's own clock can be set at any moment, so none uses it. */

const LONGEST_MS = 2 ** 31 - 1; // as in experiments/blocks/answers.py
const SLEEP_MS = 1000;

const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (
  performance.getEntriesByType("navigation")
);
const servedAt = Date.parse(document.querySelector("main")?.dataset.servedAt ?? "");

/** The server's time at which `performance.now()` was zero. */
const origin = servedAt - (navigation?.responseStart ?? 0);
const hasSleptSinceLoad = watchForSleep();

/**
 * On some devices `performance.now()` stands still during sleep, while the clock runs ahead.
 * A clock that is set forward looks just the same.
 */
function watchForSleep() {
  const lead = () => Date.now() - performance.now();
  const before = lead();
  return () => lead() - before > SLEEP_MS;
}

/**
 * Start a stopwatch, or go on with the one that was started before a reload.
 * @param {import("./storage.js").Store} store keeps its start, by the server's clock
 * @param {string} key
 * @returns {() => number | null} reads it in milliseconds; null if the time is not known
 */
export function stopwatch(store, key) {
  const hasSlept = watchForSleep();
  const kept = store.get(key);
  const knowsOrigin = !hasSleptSinceLoad();
  let start = performance.now();
  if (kept === null) store.set(key, knowsOrigin ? origin + start : "unknown");
  else if (knowsOrigin && typeof kept === "number") start = Math.min(start, kept - origin);
  else return () => null;

  return () => {
    const elapsed = Math.round(performance.now() - start);
    return hasSlept() || elapsed > LONGEST_MS ? null : elapsed;
  };
}
