/** A game that is being built: its rules in words, and a board on which to play both sides. */

import { colourOf, piecesOf } from "../board/board.js";
import { button, h } from "../lib/dom.js";
import { announce, label } from "../participant/page.js";
import { labelledBoard, pieceName, swatch } from "../participant/parts.js";

export class TryOut {
  #rules = h("div", { class: "rules" });
  #state = h("p", { class: "turn" });
  #holder = h("div");
  #problem = h("p", { class: "error", role: "alert" });
  /** @type {number[]} */
  #cells = [];
  /** @type {any} the server's last word, once that is of the game as it is now */
  #known = null;
  #isStale = false;
  #isAsking = false;

  /** @param {(moves: number[]) => Promise<any>} ask about the game as it is at that moment */
  constructor(ask) {
    this.ask = ask;
    const tools = h(
      "div",
      { class: "tools" },
      button(label("scratchpad.undo"), () => this.#play(this.#cells.slice(0, -1))),
      button(label("scratchpad.clear"), () => this.#play([])),
    );
    const board = h("section", { class: "scratchpad" }, this.#state, this.#holder, tools);
    const headings = ["build.your_rules", "build.try"].map((key) => h("h2", {}, label(key)));
    this.element = h("div", { class: "try-out" }, headings[0], this.#problem, this.#rules, headings[1], board);
  }

  /** The game has changed. */
  startAgain() {
    this.#known = null;
    this.#play([]);
  }

  /** @param {number[]} cells */
  #play(cells) {
    this.#cells = cells;
    this.#isStale = true;
    this.#draw();
    this.#catchUp();
  }

  /** One request at a time, so that a bad connection collects no queue of old ones. */
  async #catchUp() {
    if (this.#isAsking) return;
    this.#isAsking = true;
    while (this.#isStale) {
      this.#isStale = false;
      const reply = await this.ask(this.#cells).catch((refusal) => ({ problem: refusal.message }));
      if (!this.#isStale) this.#take(reply);
    }
    this.#isAsking = false;
  }

  /** @param {any} reply */
  #take(reply) {
    this.#problem.textContent = reply.problem ?? "";
    this.element.classList.toggle("no-game", Boolean(reply.problem) && !this.#known);
    if (reply.problem) return;
    if (!this.#known) {
      this.board = labelledBoard(reply.shape, label("build.try"), (cell) => this.#play([...this.#cells, cell]));
      this.#holder.replaceChildren(this.board.element);
      this.#rules.replaceChildren(...reply.sentences.map((/** @type {string} */ sentence) => h("p", {}, sentence)));
      if (!reply.has_lines) this.#rules.append(h("p", { class: "note" }, label("build.no_line")));
    }
    this.#known = reply;
    this.#cells = this.#cells.slice(0, reply.pieces); // any more were placed after the end
    this.#draw();
    const last = this.#cells.at(-1);
    if (last === undefined) return;
    announce(`${this.board?.labelOf(last, colourOf(reply.seats[this.#cells.length - 1]))}. ${this.#state.textContent}`);
  }

  #draw() {
    this.element.setAttribute("aria-busy", String(!this.#known));
    if (!this.#known) return this.board?.draw(new Map(), "");
    const { seats, pieces } = this.#known;
    const result = this.#cells.length === pieces ? this.#known.result : null;
    const seat = seats[this.#cells.length];
    const marks = { last: this.#cells.at(-1), line: result?.line };
    this.board?.draw(piecesOf({ cells: this.#cells, seats }), result ? "" : colourOf(seat), marks);
    if (!result) this.#state.replaceChildren(swatch(seat), label("scratchpad.next", { piece: pieceName(colourOf(seat)) }));
    else if (result.winner) this.#state.replaceChildren(swatch(result.winner), label(`build.won${result.winner}`));
    else this.#state.replaceChildren(label("build.drawn"));
  }
}
