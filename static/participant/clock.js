/** The clock of a step that has a limit. */

import { h } from "../lib/dom.js";
import { announce, label } from "./page.js";

const TICK_MS = 100;
const URGENT_SECONDS = 5;
const ANNOUNCED_SECONDS = [60, 30, 10, URGENT_SECONDS];

/**
 * @param {() => number} timeLeft in milliseconds
 * @param {() => void} onTimeUp
 * @param {AbortSignal} signal stops it
 */
export function limitClock(timeLeft, onTimeUp, signal) {
  const clock = h("p", { class: "limit", role: "timer" });
  /** @type {number | null} */
  let shown = null;

  /** @param {number} seconds */
  function draw(seconds) {
    clock.textContent = seconds > 0 ? label("page.limit", { seconds }) : label("page.time_up");
    clock.classList.toggle("urgent", seconds <= URGENT_SECONDS);
    clock.classList.toggle("over", seconds === 0);
    // A screen reader that spoke every second would drown the step itself.
    const isNews = shown === null || seconds === 0 || ANNOUNCED_SECONDS.includes(seconds);
    if (isNews) announce(clock.textContent);
    shown = seconds;
  }

  function tick() {
    if (signal.aborted) return;
    const seconds = Math.max(0, Math.ceil(timeLeft() / 1000));
    if (seconds !== shown) draw(seconds);
    if (seconds === 0) return onTimeUp();
    setTimeout(tick, Math.min(TICK_MS, timeLeft()));
  }

  queueMicrotask(tick); // once the step is on the page, and before it is painted
  return clock;
}
