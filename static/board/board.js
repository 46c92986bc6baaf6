import { h } from "../lib/dom.js";
import { arrowTarget } from "./keys.js";
import { movesByCell } from "./legal.js";

/**
 * @typedef {"blue" | "red"} Colour
 * @typedef {Colour | "blocked"} Filling
 * @typedef {(row: number, column: number, filling?: Filling) => string} Describe
 * @typedef {(cell: string, row: number) => string} DescribeFall adds the row in which a piece lands
 */

/**
 * @typedef {object} Marks
 * @property {Map<number, string>} [texts] a few characters on a cell, such as a move's number
 * @property {number[]} [heat] per cell, from 0 to 1
 * @property {number} [last] the cell of the last move
 * @property {number[]} [line]
 * @property {number[]} [pending] cells whose pieces are still on their way to the server
 * @property {{has: (cell: number) => boolean}} [fixed] the pieces in the way of a move, if not all
 * @property {{has: (cell: number) => boolean}} [among] the only moves on offer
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

/** A grid of buttons. It knows where a piece can go, but not whose turn it is or who has won. */
export class Board {
  /** @type {(number | null)[]} by the cell that is pressed */
  #moves = [];
  /** @type {number | null} the cell under the mouse */
  #hovered = null;
  /** @type {number | null} the cell that the arrow keys have moved to, until the mouse moves on */
  #keyedTo = null;

  /**
   * `onChoose` is called with the cell in which the piece would go.
   * @param {import("./legal.js").Shape & {name: string, describe: Describe, describeFall?: DescribeFall, onChoose?: (cell: number) => void}} options
   */
  constructor({ rows, cols, infinite, gravity, blocked, name, describe, describeFall, onChoose }) {
    this.shape = { rows, cols, gravity, blocked };
    this.describe = describe;
    this.describeFall = describeFall;
    this.cells = Array.from({ length: rows * cols }, (_, cell) => this.#newCell(cell, onChoose));
    this.element = h("div", { class: "board", role: "group", "aria-label": name }, ...this.cells);
    this.element.classList.toggle("infinite", Boolean(infinite));
    this.element.classList.toggle("gravity", Boolean(gravity));
    this.element.style.setProperty("--rows", String(rows));
    this.element.style.setProperty("--cols", String(cols));
    this.element.addEventListener("pointerleave", () => this.#aim(null, this.#keyedTo));
    this.element.addEventListener("focusout", () => this.#aim(this.#hovered, null));
    // Text is sized by the cell. Container query units would do, but Safari 15 has none.
    new ResizeObserver(([{ contentRect }]) => {
      this.element.style.setProperty("--cell", `${contentRect.width / cols}px`);
    }).observe(this.element);
  }

  /**
   * @param {Map<number, Filling>} pieces
   * @param {Colour | "mark" | ""} next what hovering previews; with nothing, no cell is open
   * @param {Marks} [marks]
   */
  draw(pieces, next, { texts, heat, last, line, pending, fixed = pieces, among } = {}) {
    const blocked = new Set(this.shape.blocked);
    const isOnOffer = (/** @type {number | null} */ move) => next && move !== null && (among?.has(move) ?? true);
    this.#moves = movesByCell(this.shape, fixed).map((move) => (isOnOffer(move) ? move : null));
    this.element.dataset.next = next;
    this.cells.forEach((button, cell) => {
      const filling = blocked.has(cell) ? "blocked" : pieces.get(cell);
      const text = texts?.get(cell);
      button.dataset.piece = filling ?? "";
      button.dataset.text = text ?? "";
      button.classList.toggle("last", cell === last);
      button.classList.toggle("line", Boolean(line?.includes(cell)));
      button.classList.toggle("pending", Boolean(pending?.includes(cell)));
      button.style.setProperty("--letters", String(text?.length ?? 0));
      button.style.setProperty("--heat", String(heat?.[cell] ?? 0));
      button.setAttribute("aria-disabled", String(this.#moves[cell] === null));
      button.setAttribute("aria-label", this.#nameOf(cell, filling, text));
    });
    this.#aim(this.#hovered, this.#keyedTo);
  }

  /**
   * @param {number} cell
   * @param {Filling} [filling]
   */
  labelOf(cell, filling) {
    const { cols } = this.shape;
    return this.describe(Math.floor(cell / cols) + 1, (cell % cols) + 1, filling);
  }

  /**
   * For screen readers. Under gravity, pressing a cell may put the piece in another.
   * @param {number} cell
   * @param {Filling} [filling]
   * @param {string} [text]
   */
  #nameOf(cell, filling, text) {
    const name = this.labelOf(cell, filling) + (text ? ` (${text})` : "");
    const move = this.#moves[cell] ?? cell;
    if (move === cell || !this.describeFall) return name;
    return this.describeFall(name, Math.floor(move / this.shape.cols) + 1);
  }

  /**
   * @param {number} cell
   * @param {(cell: number) => void} [onChoose]
   */
  #newCell(cell, onChoose) {
    const { rows, cols, gravity, blocked = [] } = this.shape;
    const button = h("button", { type: "button", class: "cell", tabindex: cell ? -1 : 0 });
    const topsAColumn = gravity && !blocked.includes(cell) && (cell < cols || blocked.includes(cell - cols));
    if (topsAColumn) button.append(h("span", { class: cell < cols ? "arrow" : "arrow inside" }));
    button.addEventListener("focus", () => this.#takeTabStop(button));
    button.addEventListener("keyup", ({ key }) => key === "Tab" && this.#aim(this.#hovered, cell));
    button.addEventListener("pointerenter", ({ pointerType }) => this.#aim(pointerType === "touch" ? null : cell, null));
    button.addEventListener("click", () => {
      const move = this.#moves[cell] ?? null;
      if (move !== null) onChoose?.(move);
    });
    button.addEventListener("keydown", (event) => {
      // Under gravity a cell stays open, so a key that is held would fill its column.
      if (event.key === "Enter" && event.repeat) event.preventDefault();
      const target = arrowTarget(event.key, cell, rows, cols);
      if (target === null) return;
      event.preventDefault();
      this.cells[target].focus();
      this.#aim(this.#hovered, target);
    });
    return button;
  }

  /**
   * Show where the piece would go.
   * @param {number | null} hovered
   * @param {number | null} keyedTo
   */
  #aim(hovered, keyedTo) {
    this.#hovered = hovered;
    this.#keyedTo = keyedTo;
    const cell = keyedTo ?? hovered;
    this.element.querySelector(".aimed")?.classList.remove("aimed");
    const move = cell === null ? null : (this.#moves[cell] ?? null);
    if (move !== null) this.cells[move].classList.add("aimed");
  }

  /**
   * The whole board is one stop for the Tab key.
   * @param {HTMLButtonElement} focused
   */
  #takeTabStop(focused) {
    this.cells.forEach((button) => (button.tabIndex = button === focused ? 0 : -1));
  }
}
