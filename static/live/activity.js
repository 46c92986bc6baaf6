const REPORT_EVERY_MS = 4000; // under the shortest silence that a study can allow

/**
 * Tell the server while a player uses the page, so that they are not taken to be away.
 * @param {import("./connection.js").Connection} live
 * @param {AbortSignal} signal ends it
 */
export function reportActivity(live, signal) {
  let isUsed = false;
  let reportedAt = -Infinity;

  // A scroll begins with one of these. The event "scroll" would count the page's own scrolls too.
  for (const type of ["pointerdown", "keydown", "input", "wheel"]) {
    document.addEventListener(type, () => (isUsed = true), { capture: true, passive: true, signal });
  }
  live.addEventListener("change", async () => {
    if (!isUsed || performance.now() - reportedAt < REPORT_EVERY_MS) return;
    isUsed = false;
    if (!live.status?.partner) return;
    reportedAt = Infinity; // so that reports do not pile up while the connection is down
    await live.act({ type: "here" }).catch(() => {});
    reportedAt = performance.now();
  });
}
