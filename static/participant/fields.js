/** Form controls. `value()` is null while one that needs an answer has none. */

import { h, withHtml } from "../lib/dom.js";
import { label } from "./page.js";

/**
 * @typedef {object} Field
 * @property {string} key
 * @property {HTMLElement} element
 * @property {() => unknown} value
 * @property {() => unknown} [soFar] what it has while its value is still null
 * @property {string} [missing] what to say while it has no answer
 * @property {(value: any) => void} [restore] puts back what was there before a reload
 */

/**
 * @param {string} key
 * @param {string} text
 * @returns {Field}
 */
export function checkbox(key, text) {
  const input = h("input", { type: "checkbox", name: key });
  const element = h("div", { class: "tick" }, h("label", { class: "choice" }, input, text));
  return {
    key,
    element,
    value: () => input.checked || null,
    restore: (ticked) => (input.checked = ticked),
  };
}

/**
 * @param {{key: string, prompt: string, options: string[], chosen: number | null}} item
 * @returns {Field}
 */
export function radios({ key, prompt, options, chosen }) {
  const inputs = options.map((_, index) =>
    h("input", { type: "radio", name: key, checked: chosen === index + 1 }),
  );
  const element = h(
    "fieldset",
    { class: "field" },
    withHtml(h("legend"), prompt),
    ...inputs.map((input, index) => h("label", { class: "choice" }, input, options[index])),
  );
  return {
    key,
    element,
    value: () => inputs.findIndex((input) => input.checked) + 1 || null,
    restore: (number) => inputs.forEach((input, index) => (input.checked = number === index + 1)),
  };
}

/**
 * @param {object} options
 * @param {string} options.key
 * @param {(Node | string)[]} options.prompt
 * @param {number} options.maxLength
 * @param {number} [options.rows] 1 for a single line
 * @param {boolean} [options.required]
 * @returns {Field}
 */
export function textField({ key, prompt, maxLength, rows = 3, required = false }) {
  const attributes = { id: `field-${key}`, name: key, maxlength: maxLength, autocomplete: "off" };
  const input =
    rows > 1 ? h("textarea", { ...attributes, rows }) : h("input", { ...attributes, type: "text" });
  const optional = !required && h("span", { class: "hint" }, ` ${label("survey.optional")}`);
  return {
    key,
    element: h("div", { class: "field" }, h("label", { for: input.id }, ...prompt, optional), input),
    value: () => input.value.trim() || (required ? null : ""),
    restore: (text) => (input.value = text ?? ""),
  };
}

/**
 * Put back what a field held before a reload, and keep what it is given from here on.
 * @param {Field} field
 * @param {import("../lib/storage.js").Store} drafts
 */
export function keepDraft(field, drafts) {
  restoreDraft(field, drafts);
  field.element.addEventListener("input", () => drafts.set(field.key, contentOf(field)));
}

/**
 * @param {Field} field
 * @param {import("../lib/storage.js").Store} drafts
 */
export function restoreDraft(field, drafts) {
  const draft = drafts.get(field.key);
  if (draft !== null) field.restore?.(draft);
}

/**
 * Its answer, complete or not.
 * @param {Field} field
 */
export const contentOf = (field) => field.value() ?? field.soFar?.() ?? null;
