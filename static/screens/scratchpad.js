import { colourOf, piecesOf } from "../board/board.js";
import { button, h } from "../lib/dom.js";
import { announce, label } from "../participant/page.js";
import { labelledBoard, pieceName } from "../participant/parts.js";

/**
 * @typedef {import("../board/board.js").Colour} Colour
 * @typedef {import("../board/legal.js").Shape} Size
 * @typedef {{first: number, later: number}[]} Turns for each seat, the pieces in a turn
 * @typedef {{action: string, rows: number, cols: number, cell?: number, colour?: Colour}} Entry
 */

// As in games/rules.py.
const MAX_SIDE = 25;
const INFINITE_SIDE = 13;

/** @param {Colour} colour */
const other = (colour) => (colour === "blue" ? "red" : "blue");

/**
 * The board size in what somebody has typed, or null if it cannot be shown.
 * @param {string} text
 * @returns {Size | null}
 */
export function sizeIn(text) {
  const isInfinite = /inf|∞/i.test(text) || text.toLowerCase().includes(label("create.infinite").toLowerCase());
  if (isInfinite) return { rows: INFINITE_SIDE, cols: INFINITE_SIDE, infinite: true };
  const [first, second = first] = (text.normalize("NFKC").match(/\d+/g) ?? []).map(Number);
  const fits = [first, second].every((side) => side >= 1 && side <= MAX_SIDE);
  const [rows, cols] = /col.*row/i.test(text) ? [second, first] : [first, second];
  return fits ? { rows, cols, infinite: false } : null;
}

/** A board on which nobody wins. Its state is a replay of its log, which the server keeps. */
export class Scratchpad {
  /** @type {Map<number, Colour>} in the order placed */
  pieces = new Map();
  #applied = 0;
  /** @type {Element | null} the button that the keyboard has last moved to */
  #tabbedTo = null;
  #holder = h("div");
  #turn = h("p", { class: "turn" });
  #edgeless = h("p", { class: "hint" }, label("scratchpad.infinite"));

  /**
   * @param {Size & {turns?: Turns, log: Entry[]}} start without `turns`, the colours alternate
   * @param {import("../participant/form.js").Context} context
   * @param {{cells: number[], seats: number[]}} [position] its pieces cannot be undone or cleared
   */
  constructor({ turns, log: entries, ...size }, { log, signal, onRefresh }, position) {
    this.log = log;
    this.fixed = position ? piecesOf(position) : new Map();
    /** @type {Colour} */
    this.first = position ? colourOf(position.seats[position.cells.length]) : "blue";
    this.next = this.first;
    this.size = size;
    this.turns = turns;
    entries.forEach((entry) => this.#apply(entry));
    this.board = this.#newBoard();
    this.element = h(
      "section",
      { class: "scratchpad" },
      this.#turn,
      this.#holder,
      this.#edgeless,
      h(
        "div",
        { class: "tools" },
        button(label("scratchpad.swap"), () => this.#swap()),
        button(label("scratchpad.undo"), () => this.#undo()),
        button(label("scratchpad.clear"), () => this.#clear()),
      ),
      h("p", { class: "hint" }, label("scratchpad.help")),
    );
    this.#draw();
    onRefresh((step) => this.#catchUp(step.scratchpad.log));
    document.addEventListener("focusin", (event) => this.#onFocus(event), { signal });
    // Some browsers press a focused button when the key comes up, so keyup is handled too.
    document.addEventListener("keydown", (event) => this.#onKey(event), { signal });
    document.addEventListener("keyup", (event) => this.#onKey(event), { signal });
  }

  /** @param {Size} size */
  resize({ rows, cols, infinite }) {
    if (rows !== this.size.rows || cols !== this.size.cols) this.#do("resize", { rows, cols });
    this.size.infinite = infinite;
    this.board = this.#newBoard();
    this.#draw();
  }

  /** @param {Entry[]} entries */
  #catchUp(entries) {
    if (entries.length <= this.#applied) return;
    this.pieces.clear();
    this.#applied = 0;
    entries.forEach((entry) => this.#apply(entry));
    this.resize(this.size);
  }

  /**
   * A click leaves the focus on a button too. This is asked now, because any key makes it visible.
   * @param {FocusEvent} event
   */
  #onFocus(event) {
    const target = /** @type {Element} */ (event.target);
    this.#tabbedTo = target.matches("button:not(.cell):focus-visible") ? target : null;
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const target = /** @type {Element} */ (event.target);
    const hasOwnUse = target === this.#tabbedTo || target.closest("input, textarea, dialog");
    const isOnAnotherBoard = target.closest(".board") && !this.element.contains(target);
    if (event.key !== " " || hasOwnUse || isOnAnotherBoard) return;
    event.preventDefault();
    if (event.type === "keydown" && !event.repeat && !this.element.closest(":disabled, [hidden]")) {
      this.#swap();
    }
  }

  /** @param {number} cell */
  #place(cell) {
    const colour = this.next;
    this.#do("place", { cell, colour }, this.board.labelOf(cell, colour));
  }

  #swap() {
    this.#do("swap", { colour: other(this.next) });
  }

  #undo() {
    const last = [...this.pieces].at(-1);
    if (last) this.#do("undo", { cell: last[0], colour: last[1] }, this.board.labelOf(last[0]));
  }

  #clear() {
    const news = this.fixed.size ? "" : label("scratchpad.cleared");
    if (this.pieces.size) this.#do("clear", {}, news);
  }

  /**
   * @param {string} action
   * @param {Partial<Entry>} details
   * @param {string} [news] for screen readers
   */
  #do(action, details, news = "") {
    const entry = { action, rows: this.size.rows, cols: this.size.cols, ...details };
    this.#apply(entry);
    this.log("scratchpad/", entry);
    this.#draw();
    announce(`${news} ${this.#turn.textContent}`);
  }

  /** @param {Entry} entry */
  #apply({ action, rows, cols, cell = 0, colour = this.first }) {
    this.#applied += 1;
    Object.assign(this.size, { rows, cols });
    if (action === "place") this.pieces.set(cell, colour);
    if (action === "undo") this.pieces.delete(cell);
    if (action === "clear" || action === "resize") this.pieces.clear();
    this.next = action === "place" ? this.#colourAfter(colour) : colour || this.first;
  }

  /**
   * Whichever colour began is the first player.
   * @param {Colour} colour of the last piece
   */
  #colourAfter(colour) {
    if (!this.turns) return other(colour);
    const colours = [...this.fixed.values(), ...this.pieces.values()];
    const turnStart = colours.lastIndexOf(other(colour)) + 1;
    const { first, later } = this.turns[colour === colours[0] ? 0 : 1];
    const pieces = colours.indexOf(colour) === turnStart ? first : later;
    return colours.length - turnStart < pieces ? colour : other(colour);
  }

  #newBoard() {
    const board = labelledBoard(this.size, label("scratchpad.title"), (cell) => this.#place(cell));
    this.#holder.replaceChildren(board.element);
    this.#edgeless.hidden = !this.size.infinite;
    return board;
  }

  #draw() {
    this.board.draw(new Map([...this.fixed, ...this.pieces]), this.next);
    const swatch = h("span", { class: "swatch", "data-piece": this.next });
    this.#turn.replaceChildren(swatch, label("scratchpad.next", { piece: pieceName(this.next) }));
  }
}
