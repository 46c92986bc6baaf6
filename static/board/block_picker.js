import { h } from "../lib/dom.js";
import { Board } from "./board.js";

/** A board on which pressing a cell blocks it, and pressing it again frees it. */
export class BlockPicker {
  element = h("div", { class: "block-picker" });
  /** @type {Set<string>} as "row column", so that a cell stays in its place when the size changes */
  #places = new Set();
  #cols = 0;
  /** @type {Board | null} */
  #board = null;

  /**
   * @param {object} options
   * @param {string} options.name
   * @param {import("./board.js").Describe} options.describe
   * @param {() => void} options.onChange
   */
  constructor(options) {
    this.options = options;
  }

  /** Those that are blocked, on the board as large as it is now. */
  get cells() {
    const cells = this.#board?.cells.map((_, cell) => cell) ?? [];
    return cells.filter((cell) => this.#places.has(this.#placeOf(cell)));
  }

  /** @param {number[]} cells */
  set cells(cells) {
    this.#places = new Set(cells.map((cell) => this.#placeOf(cell)));
    this.#draw();
  }

  /**
   * @param {number} rows
   * @param {number} cols
   */
  resize(rows, cols) {
    if (cols === this.#cols && rows * cols === this.#board?.cells.length) return;
    this.#cols = cols;
    this.#board = new Board({ ...this.options, rows, cols, onChoose: (cell) => this.#toggle(cell) });
    this.element.replaceChildren(this.#board.element);
    this.#draw();
  }

  /** @param {number} cell */
  #placeOf(cell) {
    return `${Math.floor(cell / this.#cols)} ${cell % this.#cols}`;
  }

  /** @param {number} cell */
  #toggle(cell) {
    const place = this.#placeOf(cell);
    if (!this.#places.delete(place)) this.#places.add(place);
    this.#draw();
    this.options.onChange();
  }

  #draw() {
    this.#board?.draw(new Map(this.cells.map((cell) => [cell, "blocked"])), "mark", { fixed: new Set() });
  }
}
