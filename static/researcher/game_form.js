/** Draws the game that the add form describes, and keeps its code and its controls in step. */

import { byId, withHtml } from "../lib/dom.js";

const form = /** @type {HTMLFormElement} */ (byId("game_form"));
const drawing = byId("drawing");
const field = (/** @type {string} */ name) => /** @type {HTMLInputElement} */ (form[name]);
let latest = 0;

/** @param {boolean} fromCode */
async function redraw(fromCode) {
  if (!fromCode) field("code").value = "";
  const query = new URLSearchParams(/** @type {any} */ (new FormData(form)));
  query.delete("csrfmiddlewaretoken");
  const asked = ++latest;
  const { html, controls } = await (await fetch(`${drawing.dataset.url}?${query}`)).json();
  if (asked !== latest) return;
  withHtml(drawing, html);
  for (const [name, value] of Object.entries(controls ?? {})) {
    if ((name === "code") === fromCode) continue; // leave alone what is being typed
    if (field(name).type === "checkbox") field(name).checked = value;
    else field(name).value = value;
  }
}

form.addEventListener("input", ({ target }) => {
  if (target !== field("category")) redraw(target === field("code"));
});
if (field("code").value) redraw(true);
