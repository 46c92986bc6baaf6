import { h } from "../lib/dom.js";
import { arrowTarget } from "./keys.js";

/** @typedef {"blue" | "red"} Colour */

/**
 * @typedef {object} Marks
 * @property {Map<number, string>} [texts] a few characters on a cell, such as a move's number
 * @property {number[]} [heat] per cell, from 0 to 1
 * @property {number} [last] the cell of the last move
 * @property {number[]} [line]
 * @property {number[]} [pending] cells whose pieces are still on their way to the server
 */

/**
 * The pieces after a match's first `count` moves.
 * @param {{cells: number[], seats: number[]}} match
 * @param {number} [count]
 * @returns {Map<number, Colour>}
 */
export function piecesOf({ cells, seats }, count = cells.length) {
  return new Map(cells.slice(0, count).map((cell, index) => [cell, colourOf(seats[index])]));
}

/**
 * @param {number} seat
 * @returns {Colour}
 */
export const colourOf = (seat) => (seat === 1 ? "blue" : "red");

/** @param {HTMLElement} button */
const isOpen = (button) => button.getAttribute("aria-disabled") === "false";

/** A grid of buttons that knows no rules: it draws what it is told, and reports what is chosen. */
export class Board {
  /**
   * @param {object} options
   * @param {number} options.rows
   * @param {number} options.cols
   * @param {boolean} [options.infinite]
   * @param {string} options.name
   * @param {(row: number, column: number, piece?: Colour) => string} options.describe
   * @param {(cell: number) => void} [options.onChoose] called for an open cell
   */
  constructor({ rows, cols, infinite, name, describe, onChoose }) {
    this.cols = cols;
    this.describe = describe;
    this.cells = Array.from({ length: rows * cols }, (_, cell) => {
      const button = h("button", { type: "button", class: "cell", tabindex: cell ? -1 : 0 });
      button.addEventListener("focus", () => this.#takeTabStop(button));
      button.addEventListener("click", () => isOpen(button) && onChoose?.(cell));
      button.addEventListener("keydown", (event) => {
        const target = arrowTarget(event.key, cell, rows, cols);
        if (target === null) return;
        event.preventDefault();
        this.cells[target].focus();
      });
      return button;
    });
    const look = infinite ? "board infinite" : "board";
    this.element = h("div", { class: look, role: "group", "aria-label": name }, ...this.cells);
    this.element.style.setProperty("--rows", String(rows));
    this.element.style.setProperty("--cols", String(cols));
    // Text is sized by the cell. Container query units would do, but Safari 15 has none.
    new ResizeObserver(([{ contentRect }]) => {
      this.element.style.setProperty("--cell", `${contentRect.width / cols}px`);
    }).observe(this.element);
  }

  /**
   * @param {Map<number, Colour>} pieces
   * @param {Colour | "mark" | ""} next what hovering previews; with nothing, no cell is open
   * @param {Marks} [marks]
   */
  draw(pieces, next, { texts, heat, last, line, pending } = {}) {
    this.element.dataset.next = next;
    this.cells.forEach((button, cell) => {
      const [piece, text] = [pieces.get(cell), texts?.get(cell)];
      button.dataset.piece = piece ?? "";
      button.dataset.text = text ?? "";
      button.classList.toggle("last", cell === last);
      button.classList.toggle("line", Boolean(line?.includes(cell)));
      button.classList.toggle("pending", Boolean(pending?.includes(cell)));
      button.style.setProperty("--letters", String(text?.length ?? 0));
      button.style.setProperty("--heat", String(heat?.[cell] ?? 0));
      button.setAttribute("aria-disabled", String(Boolean(piece) || !next));
      button.setAttribute("aria-label", this.labelOf(cell, piece) + (text ? ` (${text})` : ""));
    });
  }

  /**
   * @param {number} cell
   * @param {Colour} [piece]
   */
  labelOf(cell, piece) {
    return this.describe(Math.floor(cell / this.cols) + 1, (cell % this.cols) + 1, piece);
  }

  /**
   * The whole board is one stop for the Tab key.
   * @param {HTMLButtonElement} focused
   */
  #takeTabStop(focused) {
    this.cells.forEach((button) => (button.tabIndex = button === focused ? 0 : -1));
  }
}
