/** A board on which people choose cells, as a field of a step's form. */
import { h } from "../lib/dom.js";
import { labelledBoard } from "./parts.js";

/**
 * Pressing a cell puts a piece there, and pressing it again takes the piece back. One piece more
 * than `most` takes back the oldest. The value is the list of cells, in the order chosen.
 * @param {object} options
 * @param {string} options.key
 * @param {{rows: number, cols: number, infinite?: boolean}} options.size
 * @param {string} options.name for screen readers
 * @param {number} [options.least] with fewer cells, it counts as unanswered
 * @param {number} [options.most]
 * @returns {import("./fields.js").Field}
 */
export function boardField({ key, size, name, least = 1, most = Infinity }) {
  /** @type {number[]} */
  let chosen = [];
  const board = labelledBoard(size, name, (cell) => {
    const others = chosen.filter((other) => other !== cell);
    choose(others.length < chosen.length ? others : [...chosen, cell].slice(-most));
    element.dispatchEvent(new Event("input"));
  });
  const element = h("div", { class: "field" }, board.element);

  /** @param {number[]} cells */
  function choose(cells) {
    chosen = cells;
    board.draw(new Map(cells.map((cell) => [cell, "blue"])), "blue");
    board.cells.forEach((button) => button.setAttribute("aria-disabled", "false"));
  }

  choose([]);
  return { key, element, value: () => (chosen.length < least ? null : chosen), restore: choose };
}
