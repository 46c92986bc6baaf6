/** A board on which people choose cells, as a field of a step's form. */
import { colourOf, piecesOf } from "../board/board.js";
import { h } from "../lib/dom.js";
import { announce } from "./page.js";
import { labelledBoard } from "./parts.js";

/**
 * Pressing a cell puts a piece there, and pressing it again takes the piece back. One piece more
 * than `most` takes back the oldest. The value is the list of cells, in the order chosen.
 * @param {object} options
 * @param {string} options.key
 * @param {import("../board/legal.js").Shape} options.size
 * @param {string} options.name for screen readers
 * @param {number} [options.least] with fewer cells, it counts as unanswered
 * @param {number} [options.most]
 * @param {{cells: number[], seats: number[]}} [options.position] its mover places the pieces
 * @param {Map<number, string>} [options.among] the only cells on offer, each with its letter
 * @returns {import("./fields.js").Field}
 */
export function boardField({ key, size, name, least = 1, most = Infinity, position, among }) {
  /** @type {number[]} */
  let chosen = [];
  const fixed = position ? piecesOf(position) : new Map();
  const colour = colourOf(position ? position.seats[position.cells.length] : 1);
  const board = labelledBoard(size, name, (cell) => {
    const others = chosen.filter((other) => other !== cell);
    choose(others.length < chosen.length ? others : [...chosen, cell].slice(-most));
    announce(board.labelOf(cell, chosen.includes(cell) ? colour : undefined));
    element.dispatchEvent(new Event("input"));
  });
  const element = h("div", { class: "field" }, board.element);
  const heat = board.cells.map((_, cell) => (among?.has(cell) ? 0.4 : 0));

  /** @param {number[]} cells */
  function choose(cells) {
    chosen = cells;
    const pieces = new Map(fixed);
    cells.forEach((cell) => pieces.set(cell, colour));
    // Among other pieces, a new one needs a mark to be found again.
    board.draw(pieces, colour, { texts: among, heat, last: position && cells.at(-1), fixed, among });
  }

  choose([]);
  return { key, element, value: () => (chosen.length < least ? null : chosen), restore: choose };
}
