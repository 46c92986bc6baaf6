import { h } from "../lib/dom.js";
import { arrowTarget } from "./keys.js";

/** @typedef {"blue" | "red"} Colour */

/** A grid of buttons that knows no rules: it draws what it is told, and reports what is chosen. */
export class Board {
  /**
   * @param {object} options
   * @param {number} options.rows
   * @param {number} options.cols
   * @param {boolean} options.infinite
   * @param {string} options.name
   * @param {(row: number, column: number, piece?: Colour) => string} options.describe
   * @param {(cell: number) => void} options.onChoose called for an empty cell
   */
  constructor({ rows, cols, infinite, name, describe, onChoose }) {
    this.cols = cols;
    this.describe = describe;
    this.cells = Array.from({ length: rows * cols }, (_, cell) => {
      const button = h("button", { type: "button", class: "cell", tabindex: cell ? -1 : 0 });
      button.addEventListener("focus", () => this.#takeTabStop(button));
      button.addEventListener("click", () => button.dataset.piece || onChoose(cell));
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
  }

  /**
   * @param {Map<number, Colour>} pieces
   * @param {Colour} next the piece that hovering previews
   */
  draw(pieces, next) {
    this.element.dataset.next = next;
    this.cells.forEach((button, cell) => {
      const piece = pieces.get(cell);
      button.dataset.piece = piece ?? "";
      button.setAttribute("aria-disabled", String(Boolean(piece)));
      button.setAttribute("aria-label", this.labelOf(cell, piece));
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
