/** Replays what a participant did on each scratchpad, action by action. */

import { Board } from "../board/board.js";
import { stepButtons } from "../board/replay.js";
import { h } from "../lib/dom.js";
import { describeCell, nameOfStep } from "./wording.js";

/**
 * @typedef {object} Action
 * @property {string} action
 * @property {number} cell
 * @property {import("../board/board.js").Colour} colour
 * @property {number} rows
 * @property {number} cols
 * @property {number | null} elapsed_ms
 */

/** @param {Action[]} actions */
function piecesAfter(actions) {
  const pieces = new Map();
  for (const { action, cell, colour } of actions) {
    if (action === "place") pieces.set(cell, colour);
    if (action === "undo") pieces.delete(cell);
    if (action === "clear" || action === "resize") pieces.clear();
  }
  return pieces;
}

/** @param {Action} action */
function inWords({ action, colour, elapsed_ms }) {
  const what = action === "swap" ? `swap to ${colour}` : action;
  return elapsed_ms === null ? what : `${what}, at ${(elapsed_ms / 1000).toFixed(1)} s`;
}

/** @param {{shape: object, actions: Action[]}} scratchpad */
function replayOf({ shape, actions }) {
  const holder = h("div");
  const position = h("p", { class: "position", role: "status" });
  let shown = 0;

  /** @param {number} count */
  function show(count) {
    shown = Math.max(0, Math.min(count, actions.length));
    const last = actions[shown - 1];
    const { rows, cols } = last ?? actions[0];
    const pieces = piecesAfter(actions.slice(0, shown));
    const texts = new Map([...pieces.keys()].map((cell, index) => [cell, String(index + 1)]));
    const board = new Board({ ...shape, rows, cols, name: "The scratchpad", describe: describeCell });
    board.draw(pieces, "", { texts });
    holder.replaceChildren(board.element);
    position.textContent = last ? `Action ${shown} of ${actions.length}: ${inWords(last)}.` : "Before the first action.";
  }

  show(actions.length);
  const tools = stepButtons(nameOfStep, (by) => show(shown + by));
  return h("div", { class: "replay" }, holder, tools, position);
}

for (const log of document.querySelectorAll(".scratchpads details script")) {
  const draw = () => log.after(replayOf(JSON.parse(log.textContent ?? "")));
  log.parentElement?.addEventListener("toggle", draw, { once: true });
}
