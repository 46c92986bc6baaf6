/** Keeps a game's code and its separate controls in step. The server reads either. */

import { BlockPicker } from "../board/block_picker.js";
import { describeCell } from "./wording.js";

/** @typedef {HTMLInputElement | HTMLSelectElement} Control */

/**
 * @param {HTMLFormElement} form
 * @param {(query: URLSearchParams) => string} urlFor
 * @param {(reply: any) => void} show gets only the reply to the latest change
 * @returns {(fromCode: boolean) => Promise<void>} asks again
 */
export function followRules(form, urlFor, show) {
  const field = (/** @type {string} */ name) => /** @type {HTMLInputElement} */ (form[name]);
  const controls = /** @type {NodeListOf<Control>} */ (form.querySelectorAll("[data-control]"));
  const picker = new BlockPicker({ name: "Blocked cells", describe: describeCell, onChange: pick });
  let latest = 0;
  let isPickerBehind = true; // cells have been typed, in a code or as numbers

  function pick() {
    field("blocked").value = picker.cells.join(" ");
    isPickerBehind = false;
    ask(false);
  }

  /** Return whether the form has a size. */
  function resizePicker() {
    const sides = [field("rows"), field("cols")];
    const hasSize = sides.every((side) => side.value && side.validity.valid);
    if (hasSize) picker.resize(sides[0].valueAsNumber, sides[1].valueAsNumber);
    picker.element.hidden = !hasSize;
    return hasSize;
  }

  /**
   * Until the controls show a typed code, changing one would bring back the game before it.
   * @param {boolean} held
   */
  function hold(held) {
    for (const control of controls) control.disabled = held;
    picker.element.classList.toggle("held", held);
  }

  /**
   * @param {Record<string, any>} values
   * @param {boolean} fromCode
   */
  function fillIn(values, fromCode) {
    for (const [name, value] of Object.entries(values)) {
      if ((name === "code") === fromCode) continue; // leave alone what is being typed
      if (field(name).type === "checkbox") field(name).checked = value;
      else field(name).value = value;
    }
    if (resizePicker() && isPickerBehind) picker.cells = values.blocked.match(/\d+/g)?.map(Number) ?? [];
    isPickerBehind = false;
  }

  /** @param {boolean} fromCode */
  async function ask(fromCode) {
    if (!fromCode) field("code").value = "";
    const asked = ++latest;
    await new Promise((resolve) => setTimeout(resolve, 120)); // more typing may follow
    if (asked !== latest) return;
    const query = new URLSearchParams(/** @type {any} */ (new FormData(form)));
    query.delete("csrfmiddlewaretoken");
    const reply = await getJson(urlFor(query));
    if (asked !== latest) return;
    hold(false);
    if (reply.controls) fillIn(reply.controls, fromCode);
    show(reply);
  }

  form.querySelector(".field-blocked")?.append(picker.element);
  form.addEventListener("input", ({ target }) => {
    const { name } = /** @type {Control} */ (target);
    if (name === "code") hold(true);
    if (name === "code" || name === "blocked") isPickerBehind = true;
    const isResized = (name === "rows" || name === "cols") && resizePicker();
    if (isResized && !isPickerBehind) pick();
    else if (name !== "category") ask(name === "code");
  });
  return ask;
}

/**
 * A failure comes back as a `problem`, like the server's own refusals.
 * @param {string} url
 * @param {RequestInit} [options]
 */
export async function getJson(url, options) {
  try {
    return await (await fetch(url, options)).json();
  } catch {
    return { problem: "The server does not answer, or you are logged out. Please reload." };
  }
}
