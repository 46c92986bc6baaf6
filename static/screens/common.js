/** The screens of every study. Each export is named after its step. */

import { h, withHtml } from "../lib/dom.js";
import { checkbox, radios, textField } from "../participant/fields.js";
import { label, prose } from "../participant/page.js";
import { slider } from "../participant/slider.js";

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
      h("details", {}, h("summary", {}, label("quiz.instructions")), prose(instructions)),
      ...questions,
      checkbox("pledge", label("quiz.pledge")),
    ],
  };
}

/**
 * @param {any} step
 * @returns {Screen}
 */
export function survey({ html, questions, max_length: maxLength }) {
  const fields = questions.map((/** @type {any} */ question) =>
    question.kind === "slider"
      ? slider(question)
      : textField({ key: question.key, prompt: [withHtml(h("span"), question.prompt)], maxLength }),
  );
  return { title: label("survey.title"), content: [prose(html), ...fields] };
}

/**
 * @param {any} step
 * @returns {Screen}
 */
export function debrief({ html }) {
  return { title: label("debrief.title"), content: [prose(html)], button: label("debrief.finish") };
}
