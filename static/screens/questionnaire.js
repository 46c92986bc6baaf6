/** The screen of a questionnaire block. */
import { button, h, withHtml } from "../lib/dom.js";
import { textField } from "../participant/fields.js";
import { label, prose } from "../participant/page.js";
import { slider } from "../participant/slider.js";

/**
 * @typedef {import("../participant/form.js").Screen} Screen
 * @typedef {Required<Pick<Field, "key" | "element" | "value" | "restore">>} Control
 *   Its value is null while it has no answer, and restoring null empties it.
 * @typedef {import("../participant/fields.js").Field} Field
 */

const DECLINED = { declined: true }; // as in experiments/tasks/questionnaire/screens.py
const NO_ANSWER = "";
const MOST_POINTS_IN_A_ROW = 7; // unless their labels are short
const SHORT_LABEL = 3;

/**
 * @param {any} step
 * @returns {Screen}
 */
export function survey({ html, questions }) {
  const parts = questions.flatMap((/** @type {any} */ question) =>
    question.statements.length ? statements(question) : [fieldFor(question)],
  );
  return { title: label("survey.title"), content: [prose(html), ...parts] };
}

/**
 * Each statement is a field of its own under the common prompt, which fits any width.
 * @param {any} question
 */
function statements(question) {
  const heading = withHtml(h("h2", { class: "lead-in" }), question.prompt);
  const fields = question.statements.map((/** @type {any} */ statement) => {
    const field = fieldFor({ ...question, ...statement });
    field.element.classList.add("statement");
    return field;
  });
  return [heading, ...fields];
}

/**
 * The question's control, with its ways of not answering.
 * @param {any} question
 * @returns {Field}
 */
function fieldFor(question) {
  const { key, kind, required } = question;
  const control = /** @type {Control} */ (CONTROLS[kind](question));
  const { element } = control;
  const prompt = /** @type {HTMLElement} */ (element.querySelector("legend, label"));
  prompt.id = `prompt-${key}`;
  if (!required) prompt.append(h("span", { class: "hint" }, ` ${label("survey.optional")}`));

  const decline = h("input", { type: "checkbox", "aria-describedby": prompt.id });
  const clear = button(label("survey.clear"), clearAnswer, "quiet hint");
  clear.setAttribute("aria-describedby", prompt.id);
  // A text can be deleted and a box unticked, but a radio button or a slider stays set.
  const needsClearing = !required && ["slider", "choice", "likert"].includes(kind);
  const offerClearing = () => clear.classList.toggle("idle", control.value() === null);
  const ways = h(
    "div",
    { class: "not-answering" },
    question.may_decline && h("label", { class: "choice" }, decline, label("survey.decline")),
    needsClearing && clear,
  );
  element.append(ways);

  function clearAnswer() {
    control.restore(null);
    element.querySelector("input")?.focus();
    element.dispatchEvent(new Event("input"));
  }

  /** @param {any} draft */
  function restore(draft) {
    decline.checked = question.may_decline && Boolean(draft.declined);
    control.restore(draft.declined || draft === NO_ANSWER ? null : draft);
    offerClearing();
  }

  element.addEventListener("input", ({ target }) => {
    if (target === decline) control.restore(null);
    else decline.checked = false;
    offerClearing();
  });
  offerClearing();
  const value = () => (decline.checked ? DECLINED : (control.value() ?? (required ? null : NO_ANSWER)));
  return { key, element, value, restore };
}

/**
 * @param {any} question
 * @param {number} [rows]
 */
function typed({ key, prompt, max_length: maxLength }, rows) {
  return textField({ key, prompt: [withHtml(h("span"), prompt)], maxLength, rows, required: true });
}

/**
 * In a text box, since a browser's number box drops a comma that it does not expect.
 * @param {any} question
 */
function number(question) {
  const { least, most } = question;
  const field = typed(question, 1);
  const input = /** @type {HTMLInputElement} */ (field.element.querySelector("input"));
  input.classList.add("number");
  // An iPhone's keypad for numbers has no minus sign.
  if (least !== null && least >= 0) input.inputMode = "decimal";
  if (least === null && most === null) return field;
  const bounds = least === null ? "most" : most === null ? "least" : "between";
  const hint = h("p", { class: "hint", id: `range-${field.key}` }, label(`number.${bounds}`, { least, most }));
  input.before(hint);
  input.setAttribute("aria-describedby", hint.id);
  return field;
}

/**
 * Its value is the numbers of the chosen options, which may be shown in any order.
 * @param {{key: string, prompt: string, options: {number: number, words: string}[]}} question
 * @param {"radio" | "checkbox"} type
 */
function options({ key, prompt, options: offered }, type) {
  const inputs = offered.map(({ number: value }) => h("input", { type, name: key, value }));
  const list = h(
    "div",
    {},
    ...inputs.map((input, index) => h("label", { class: "choice" }, input, offered[index].words)),
  );
  const isSeveral = type === "checkbox";
  const hint = isSeveral && h("p", { class: "hint" }, label("survey.several"));
  const element = h("fieldset", { class: "field" }, withHtml(h("legend"), prompt), hint, list);

  function value() {
    const chosen = inputs.filter((input) => input.checked).map((input) => Number(input.value));
    if (!chosen.length) return null;
    return isSeveral ? chosen : chosen[0];
  }

  /** @param {number | number[] | null} chosen */
  function restore(chosen) {
    for (const input of inputs) input.checked = [chosen].flat().includes(Number(input.value));
  }

  return { key, element, value, restore, list };
}

/**
 * Its points lie in a row where they fit, and otherwise under each other.
 * @param {any} question
 */
function scale(question) {
  const field = options(question, "radio");
  const words = question.options.map((/** @type {any} */ option) => option.words);
  const areShort = words.every((/** @type {string} */ text) => text.length <= SHORT_LABEL);
  const isFew = words.length <= MOST_POINTS_IN_A_ROW;
  field.list.classList.add("scale");
  field.list.classList.toggle("row-if-wide", areShort || isFew);
  field.list.classList.toggle("row", areShort && isFew);
  return field;
}

/** @type {Record<string, (question: any) => Field>} */
const CONTROLS = {
  slider,
  text: (question) => typed(question),
  number,
  choice: (question) => options(question, "radio"),
  choices: (question) => options(question, "checkbox"),
  likert: scale,
};
