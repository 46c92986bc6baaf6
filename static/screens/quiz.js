/** The screen of a quiz block. */

import { h, withHtml } from "../lib/dom.js";
import { checkbox, radios } from "../participant/fields.js";
import { label, prose } from "../participant/page.js";

/** @typedef {import("../participant/form.js").Screen} Screen */

/**
 * @param {any} step
 * @returns {Screen}
 */
export function quiz({ html, instructions, attempt, attempts, items }) {
  const questions = items.map((/** @type {any} */ item) => {
    const field = radios(item);
    if (item.explanation !== null) {
      const why = withHtml(h("span"), item.explanation);
      field.element.append(h("p", { class: "note" }, h("strong", {}, label("quiz.wrong")), " ", why));
    }
    return field;
  });
  return {
    title: label("quiz.title"),
    answer: { attempt },
    content: [
      attempt > 1 ? h("p", { class: "note" }, label("quiz.retry")) : prose(html),
      h("p", { class: "hint" }, label("quiz.attempt", { number: attempt, count: attempts })),
      Boolean(instructions) &&
        h("details", {}, h("summary", {}, label("quiz.instructions")), prose(instructions)),
      ...questions,
      checkbox("pledge", label("quiz.pledge")),
    ],
  };
}
