/** The frame around every step: its fields, its clocks and its Continue button. */

import { h } from "../lib/dom.js";
import { limitClock } from "./clock.js";
import { contentOf, keepDraft, restoreDraft } from "./fields.js";
import { announce, label } from "./page.js";
import { Refusal } from "./request.js";

/**
 * @typedef {import("./fields.js").Field} Field
 *
 * @typedef {object} Screen
 * @property {string} title
 * @property {(Node | Field | false)[]} content while a part has `data-holding`, the button is hidden
 * @property {object} [answer] sent along with the fields' values
 * @property {string} [button]
 * @property {Node} [after] goes below the button
 * @property {string} [inView] selects what is scrolled into view, if it would not be
 * @property {Promise<void>} [finished] the step then goes on by itself
 *
 * @typedef {object} Context what a screen may use
 * @property {(path: string, event: object) => void} log
 * @property {(refresh: (step: any) => void) => void} onRefresh hears of changes from other tabs
 * @property {import("../lib/storage.js").Store} drafts what this step keeps across a reload
 * @property {AbortSignal} signal aborted when the screen goes
 * @property {AbortSignal} blockSignal aborted when the participant leaves the block
 * @property {(path: string, body: object) => Promise<any>} send by the outbox
 * @property {(version: number) => void} reach draws the page afresh if it is older than that
 *
 * @typedef {(step: any, context: Context) => Screen} Draw
 */

/**
 * @param {Screen} screen
 * @param {object} options
 * @param {() => number} options.waitLeft in milliseconds
 * @param {(() => number) | null} options.timeLeft in milliseconds, if the step has a limit
 * @param {import("../lib/storage.js").Store} options.drafts
 * @param {(answer: object, timedOut: boolean) => Promise<void>} options.submit
 * @param {AbortSignal} options.signal
 */
export function stepForm(screen, { waitLeft, timeLeft, drafts, submit, signal }) {
  const parts = screen.content.filter((part) => part !== false);
  const fields = /** @type {Field[]} */ (parts.filter((part) => !(part instanceof Node)));
  const next = h("button", { class: "primary" }, screen.button ?? label("page.continue"));
  const clock = h("span", { class: "hint", role: "timer" });
  const problem = h("p", { class: "error", role: "alert" });
  const controls = h(
    "fieldset",
    {},
    ...parts.map((part) => (part instanceof Node ? part : part.element)),
    problem,
    h("div", { class: "actions onward" }, next, clock),
  );
  const form = h("form", { novalidate: true }, controls);
  const body = h("div", {}, form, screen.after ?? null);
  const limit = timeLeft && limitClock(() => Math.max(timeLeft(), waitLeft()), endTime, signal);
  let isTimeUp = false;

  async function send() {
    if (signal.aborted || controls.disabled) return;
    problem.textContent = "";
    if (!isTimeUp && markFaults(fields, lackOfAnswer)) return;
    const timedOut = isTimeUp;
    // The answer may have been chosen in another tab, whose clock runs out a moment later.
    if (timedOut) fields.forEach((field) => restoreDraft(field, drafts));
    controls.disabled = true;
    const values = Object.fromEntries(fields.map((field) => [field.key, contentOf(field)]));
    try {
      await submit({ ...screen.answer, ...values }, timedOut);
    } catch (refusal) {
      controls.disabled = false;
      body.hidden = false;
      const isMarked = refusal instanceof Refusal && markFaults(fields, ({ key }) => refusal.fields.get(key));
      if (!isMarked) problem.textContent = /** @type {Error} */ (refusal).message;
      form.querySelector("[data-holding]")?.removeAttribute("data-holding");
      if (isTimeUp && !timedOut) endTime();
    }
  }

  /** The step goes at once, or a slow connection would give more time with it. */
  function endTime() {
    isTimeUp = true;
    body.hidden = true;
    // A tab that nobody looks at must not answer before the one in use, or run down the next clock.
    if (document.hidden) document.addEventListener("visibilitychange", endTime, { once: true, signal });
    else send();
  }

  for (const field of fields) {
    keepDraft(field, drafts);
    field.element.addEventListener("input", () => unmark(field));
  }
  countDown(next, clock, waitLeft, signal);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    send();
  });
  screen.finished?.then(() => setTimeout(send, waitLeft()));
  return h("div", {}, limit, body);
}

/** @param {Field} field */
function unmark(field) {
  field.element.querySelector(".unanswered")?.remove();
}

/** @param {Field} field */
function lackOfAnswer(field) {
  return field.value() === null ? (field.missing ?? label("page.unanswered")) : undefined;
}

/**
 * Mark the fields that have a fault, and move to the first.
 * @param {Field[]} fields
 * @param {(field: Field) => string | undefined} faultOf
 * @returns {boolean} whether any has
 */
function markFaults(fields, faultOf) {
  const faulty = fields.filter(faultOf);
  for (const field of faulty) {
    unmark(field);
    field.element.append(h("p", { class: "error unanswered" }, faultOf(field) ?? ""));
  }
  if (!faulty.length) return false;
  const [first] = faulty;
  const control = first.element.querySelector("input, textarea, [tabindex='0']");
  /** @type {HTMLElement | null} */ (control)?.focus({ preventScroll: true });
  first.element.scrollIntoView({ block: "nearest" });
  announce(faultOf(first) ?? "");
  return true;
}

/**
 * @param {HTMLButtonElement} next
 * @param {HTMLElement} clock
 * @param {() => number} waitLeft
 * @param {AbortSignal} signal
 */
function countDown(next, clock, waitLeft, signal) {
  const seconds = Math.ceil(waitLeft() / 1000);
  if (signal.aborted) return;
  const isShown = !next.closest("[hidden]"); // not when the time is up
  if (next.disabled && seconds <= 0 && isShown) announce(label("page.ready"));
  next.disabled = seconds > 0;
  clock.textContent = seconds > 0 ? label("page.wait", { seconds }) : "";
  if (seconds > 0) setTimeout(() => countDown(next, clock, waitLeft, signal), 100);
}
