import { button, h } from "../lib/dom.js";
import { piecesOf } from "./board.js";

/**
 * The marks for a match's first `count` moves: their numbers, the last one, and at the end the line.
 * @param {{cells: number[], line?: number[]}} match
 * @param {number} count
 * @returns {import("./board.js").Marks}
 */
export function numbered({ cells, line }, count) {
  return {
    texts: new Map(cells.slice(0, count).map((cell, index) => [cell, String(index + 1)])),
    last: cells[count - 1],
    line: count === cells.length ? line : [],
  };
}

/**
 * @param {(name: string) => string} nameOf first, back, forward or last
 * @param {(by: number) => void} step by one, or by an infinite number to either end
 */
export function stepButtons(nameOf, step) {
  const steps = { first: -Infinity, back: -1, forward: 1, last: Infinity };
  const buttons = Object.entries(steps).map(([name, by]) => button(nameOf(name), () => step(by)));
  return h("div", { class: "tools" }, ...buttons);
}

/**
 * A finished match with controls to step through it.
 * @param {import("./board.js").Board} board
 * @param {{cells: number[], seats: number[], line: number[]}} match
 * @param {object} options
 * @param {(name: string) => string} options.nameOf first, back, forward or last
 * @param {(count: number, marks: import("./board.js").Marks) => string} options.caption
 *   says where the replay stands, and may add to the marks
 * @param {number} [options.from]
 */
export function replay(board, match, { nameOf, caption, from = match.cells.length }) {
  const position = h("p", { class: "position hint", role: "status" });
  let shown = from;
  /** @param {number} count */
  const go = (count) => {
    shown = Math.max(0, Math.min(count, match.cells.length));
    const marks = numbered(match, shown);
    position.textContent = caption(shown, marks);
    board.draw(piecesOf(match, shown), "", marks);
  };
  go(from);
  const tools = stepButtons(nameOf, (by) => go(shown + by));
  return h("div", { class: "replay" }, board.element, tools, position);
}
