/** A board over which a fixed number of clicks is spread. */

import { piecesOf } from "../board/board.js";
import { button, h } from "../lib/dom.js";
import { announce, label } from "./page.js";
import { labelledBoard } from "./parts.js";

/**
 * The value has a cell for each click, in order.
 * @param {object} options
 * @param {string} options.key
 * @param {import("../board/legal.js").Shape & {cells: number[], seats: number[]}} options.position
 * @param {string} options.name for screen readers
 * @param {number} options.count
 * @param {() => import("../board/board.js").Marks} [options.marks] those of the position itself
 * @param {(cell: number | null) => void} [options.onChange] null is a reset
 */
export function clickField({ key, position, name, count, marks: ownMarks, onChange }) {
  /** @type {number[]} */
  let clicked = [];
  const left = h("strong", { class: "left" });
  const board = labelledBoard(position, name, (cell) => change(cell));
  const element = h(
    "section",
    { class: "match clicks" },
    board.element,
    h("div", { class: "tools" }, left, button(label("suggest.reset"), () => change(null))),
    h("p", { class: "hint" }, label("suggest.help")),
  );

  /** @param {number[]} cells */
  function restore(cells) {
    clicked = cells;
    const marks = ownMarks?.() ?? {};
    marks.texts ??= new Map();
    marks.heat = [];
    for (const cell of new Set(clicked)) {
      const onCell = clicked.filter((clickedCell) => clickedCell === cell).length;
      marks.heat[cell] = 0.15 + (0.85 * onCell) / count;
      marks.texts.set(cell, label("suggest.count", { count: onCell }));
    }
    board.draw(piecesOf(position), clicked.length < count ? "mark" : "", marks);
    left.textContent = label("suggest.left", { count: count - clicked.length });
  }

  /** @param {number | null} cell null resets */
  function change(cell) {
    if (cell === null && !clicked.length) return;
    restore(cell === null ? [] : [...clicked, cell]);
    onChange?.(cell);
    announce(left.textContent ?? "");
    element.dispatchEvent(new Event("input"));
  }

  restore([]);
  return {
    key,
    element,
    value: () => (clicked.length === count ? clicked : null),
    soFar: () => clicked,
    restore,
    missing: label("suggest.unfinished"),
  };
}
