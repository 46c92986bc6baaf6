/** A player's time for their move. The server keeps it, and this only counts down what it said. */

import { h } from "../lib/dom.js";
import { announce, label } from "../participant/page.js";

const TICK_MS = 100;
const URGENT_SECONDS = 3;
const ANNOUNCED_SECONDS = [30, 10, URGENT_SECONDS, 0];
const ASK_EVERY_MS = 3000; // over the server's allowance for the network

export class MoveClock {
  element = h("p", { class: "limit", role: "timer" });
  #endsAt = Infinity;
  #isRunning = false;
  /** @type {number | null} */
  #shown = null;
  #askAt = 0;

  /**
   * @param {number} limitMs
   * @param {object} options
   * @param {() => void} options.onTimeUp
   * @param {() => void} options.ask for the server's clock, which starts afresh after an outage
   * @param {AbortSignal} options.signal stops it
   */
  constructor(limitMs, { onTimeUp, ask, signal }) {
    this.limitMs = limitMs;
    this.onTimeUp = onTimeUp;
    this.ask = ask;
    const timer = setInterval(() => this.#tick(), TICK_MS);
    signal.addEventListener("abort", () => clearInterval(timer));
  }

  get isUp() {
    return this.#isRunning && this.#endsAt <= performance.now();
  }

  /** @param {number} endsAt by `performance.now()` */
  runUntil(endsAt) {
    this.#endsAt = endsAt;
    this.#isRunning = true;
    this.#draw();
  }

  /** The opponent's time is not shown: a model has none. */
  rest() {
    this.#isRunning = false;
    this.#shown = null;
    this.element.textContent = label("clock.limit", { seconds: this.limitMs / 1000 });
    this.element.classList.remove("urgent");
  }

  get #secondsLeft() {
    return Math.max(0, Math.ceil((this.#endsAt - performance.now()) / 1000));
  }

  #draw() {
    const seconds = this.#secondsLeft;
    this.#shown = seconds;
    this.element.textContent = seconds ? label("clock.left", { seconds }) : label("clock.up");
    this.element.classList.toggle("urgent", seconds <= URGENT_SECONDS);
  }

  #tick() {
    if (!this.#isRunning) return;
    const seconds = this.#secondsLeft;
    if (seconds !== this.#shown) {
      this.#draw();
      // A screen reader that spoke every second would drown the board.
      if (ANNOUNCED_SECONDS.includes(seconds)) announce(this.element.textContent ?? "");
      if (!seconds) this.onTimeUp();
    }
    if (performance.now() < Math.max(this.#endsAt + ASK_EVERY_MS, this.#askAt)) return;
    this.#askAt = performance.now() + ASK_EVERY_MS;
    this.ask();
  }
}
