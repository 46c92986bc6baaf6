/** The screen of a questionnaire block. */
import { h, withHtml } from "../lib/dom.js";
import { textField } from "../participant/fields.js";
import { label, prose } from "../participant/page.js";
import { slider } from "../participant/slider.js";

/** @typedef {import("../participant/form.js").Screen} Screen */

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
