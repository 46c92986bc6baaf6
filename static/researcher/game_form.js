/** Draws the game that the add form describes. */

import { byId, withHtml } from "../lib/dom.js";
import { followRules } from "./rules_form.js";

const form = /** @type {HTMLFormElement} */ (byId("game_form"));
const drawing = byId("drawing");
const ask = followRules(
  form,
  (query) => `${drawing.dataset.url}?${query}`,
  ({ html, problem }) => (problem ? drawing.replaceChildren(problem) : withHtml(drawing, html)),
);
if (form.code.value) ask(true);
