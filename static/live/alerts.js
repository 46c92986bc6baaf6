/** The bars at the top of the page: reconnecting, a partner who is away or slow, "still there?". */

import { button, byId, h } from "../lib/dom.js";
import { announce, label } from "../participant/page.js";
import { confirming } from "../participant/parts.js";
import { callAttention } from "./attention.js";

/**
 * @param {import("./connection.js").Connection} live
 * @param {AbortSignal} signal removes the bars
 */
export function showAlerts(live, signal) {
  // A refusal here means that things have moved on, which the next status shows.
  const act = (/** @type {string} */ type) => () => live.act({ type }).catch(() => {});
  const reconnecting = bar();
  const away = bar();
  const asked = bar(button(label("silence.answer"), act("here"), "primary"));
  const hurried = bar();
  const [stop, stopDialog] = confirming("stop", act("stop_waiting"), { text: label("partner.end") });
  const slow = bar(stop);
  document.body.append(stopDialog);

  const update = () => {
    const { partner, answer_ms: answerMs = null, may_end: mayEnd } = live.status ?? {};
    const left = (/** @type {number} */ ms) => ({
      seconds: Math.max(0, Math.ceil((ms - performance.now() + live.statusAt) / 1000)),
    });
    const known = !live.reconnecting;
    reconnecting(!known && label("live.reconnecting"));
    away(known && partner?.connected === false && label("partner.away", left(partner.grace_ms)));
    slow(known && mayEnd && label("partner.slow"));
    if (!mayEnd) stopDialog.close(); // the partner has gone on meanwhile
    const question = known && answerMs !== null && label("silence.question", left(answerMs));
    if (asked(question)) callAttention(label("silence.title"));
    hurried(known && !question && live.status?.hurried && label("partner.waiting"));
  };
  live.addEventListener("change", update, { signal });
  signal.addEventListener("abort", () => {
    byId("alerts").replaceChildren();
    stopDialog.remove();
  });
}

/**
 * Returns a function that shows a text, or hides the bar, and tells whether it has just appeared.
 * @param {HTMLElement[]} controls
 */
function bar(...controls) {
  const words = h("span");
  const element = h("p", { hidden: true }, words, ...controls);
  byId("alerts").append(element);
  return (/** @type {string | false | undefined} */ text) => {
    const appears = Boolean(text && element.hidden);
    words.textContent = text || "";
    element.hidden = !text;
    if (appears) announce(words.textContent);
    return appears;
  };
}
