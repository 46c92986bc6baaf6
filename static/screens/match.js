/** A match as it is played. It draws the server's snapshots, and is no referee. */

import { colourOf, piecesOf } from "../board/board.js";
import { callAttention } from "../live/attention.js";
import { MoveClock } from "../live/move_clock.js";
import { button, h } from "../lib/dom.js";
import { stopwatch } from "../lib/stopwatch.js";
import { announce, label } from "../participant/page.js";
import { confirming, labelledBoard, pieceName, swatch } from "../participant/parts.js";

const DOUBLE_CLICK_MS = 300;

/** @param {{seat: number}} step */
export function seatLine({ seat }) {
  const words = label(`match.seat${seat}`, { piece: pieceName(colourOf(seat)) });
  return h("p", { class: "turn" }, swatch(seat), words);
}

/**
 * Who won, and why.
 * @param {any} step
 * @param {any} match
 */
export function resultText({ seat, targets, misere }, { result, cells, seats }) {
  const { ending, winner } = result;
  if (ending === "abandonment") return label("result.abandonment");
  if (!winner) return `${label("result.drawn")} ${label(`result.${ending}`)}`;
  const verdict = label(winner === seat ? "result.won" : "result.lost");
  if (ending === "surrender") {
    return `${verdict} ${label(`result.${winner === seat ? "they" : "you"}_surrendered`)}`;
  }
  if (ending === "timeout") {
    return `${verdict} ${label(`result.${winner === seat ? "their" : "your"}_timeout`)}`;
  }
  const maker = seats[cells.length - 1];
  const line = label(`result.${maker === seat ? "your" : "their"}_line`, { k: targets[maker - 1] });
  return [verdict, line, ...(misere ? [label("result.misere")] : [])].join(" ");
}

/** @param {{seats: number[]}} match */
const hasLongTurns = ({ seats }) => seats.some((seat, index) => seat === seats[index + 1]);

/**
 * Which piece of its turn is next. The server counts this for a fixed position, in
 * experiments/blocks/positions.py, but it has not yet seen a live match's pending moves.
 * @param {{rows: number, cols: number, blocked: number[]}} shape
 * @param {{cells: number[], seats: number[]}} match
 */
function nextPieceOfTurn({ rows, cols, blocked }, { cells, seats }) {
  const opponent = 3 - seats[cells.length];
  const start = seats.lastIndexOf(opponent, cells.length) + 1;
  const end = Math.min(seats.indexOf(opponent, cells.length), rows * cols - blocked.length);
  return { number: cells.length - start + 1, count: end - start };
}

/**
 * @param {any} step
 * @param {any} match
 */
function stateText(step, match) {
  if (match.result) return resultText(step, match);
  if (!match.started) return label("match.waiting");
  const mover = match.seats[match.cells.length];
  const turn = label(mover === step.seat ? "match.your_turn" : "match.their_turn");
  const { number, count } = nextPieceOfTurn(step, match);
  if (count > 2) return label("match.piece_of_turn", { turn, number, count });
  if (count === 2) return label(number === 1 ? "match.first_of_two" : "match.second_of_two", { turn });
  return turn;
}

/**
 * The notice that the clock has placed a piece.
 * A player's own stays until their next piece, since the opponent may reply before it is read.
 * @param {any} step
 * @param {any} match
 */
function randomPieceText({ seat }, { cells, seats, clock }) {
  const randomMoves = clock?.random_moves ?? [];
  const ownLastMove = seats.slice(0, cells.length).lastIndexOf(seat) + 1;
  if (randomMoves.includes(ownLastMove)) return label("clock.your_random_piece");
  return randomMoves.includes(cells.length) ? label("clock.their_random_piece") : "";
}

/** @typedef {{type: string, number?: number, cell?: number, response_ms?: number}} Action */

/**
 * Whether a snapshot shows that an action has been carried out, or has been overtaken.
 * @param {Action} action
 * @param {any} match
 */
function isSettled({ type, number = 0 }, { result, cells, offer }) {
  if (result) return true;
  if (type === "move") return cells.length >= number;
  if (type === "offer") return offer?.number >= number;
  if (type === "surrender") return false;
  return offer.number > number || offer.fate !== "pending";
}

/**
 * Whether the time for a move ran out while it was on its way.
 * @param {Action} action
 * @param {any} match
 */
function cameTooLate({ type, number = 0 }, { result, cells, clock }) {
  if (type !== "move") return false;
  if (result?.ending === "timeout") return cells.length < number;
  return Boolean(clock?.random_moves.includes(number));
}

export class LiveMatch {
  #state = h("p", { class: "state" });
  #offer = h("fieldset", { class: "offer note" });
  #randomPiece = h("p", { class: "note" });
  #problem = h("p", { class: "error", role: "alert" });
  #partner = h("p", { class: "hint" });
  #offerButton = button(label("offer.button"), () => this.#offerDraw());
  /** @type {Action[]} sent in this order, and not yet seen in a snapshot */
  #pending = [];
  /** @type {Map<number, () => number | null>} by the number of the move */
  #stopwatches = new Map();
  /** @type {MoveClock | null} */
  #clock = null;
  #matchAt = performance.now();
  #lastDrop = { column: -1, at: 0 };

  /**
   * @param {any} step
   * @param {import("../live/connection.js").Connection} live
   * @param {import("../participant/form.js").Context} context
   */
  constructor(step, live, { drafts, signal }) {
    this.step = step;
    this.live = live;
    this.drafts = drafts;
    this.match = step.match;
    this.board = labelledBoard(step, label("match.board"), (cell) => this.#move(cell));
    const [surrender, dialog] = confirming("surrender", () => this.#act({ type: "surrender" }));
    this.dialog = dialog;
    this.tools = h("fieldset", { class: "tools" }, this.#offerButton, surrender, dialog);
    // The offer is below the board, so that its arrival moves no cell from under a finger.
    const below = [this.#offer, this.#randomPiece, this.#problem, this.tools, this.#partner];
    const above = [seatLine(step), this.#state];
    if (step.match.clock) {
      this.#clock = new MoveClock(step.match.clock.limit_ms, {
        onTimeUp: () => this.#draw(),
        ask: () => live.refresh().catch(() => {}),
        signal,
      });
      above.push(this.#clock.element);
    }
    this.#state.classList.toggle("counts-pieces", hasLongTurns(step.match));
    this.element = h("section", { class: "match" }, ...above, this.board.element, ...below);
    this.#draw();
    this.#follow();
    live.addEventListener("change", () => this.#follow(), { signal });
  }

  get #pendingCells() {
    return this.#pending.flatMap(({ cell }) => cell ?? []);
  }

  /** The match as it will be once the pending moves have arrived. */
  get #expected() {
    return { ...this.match, cells: [...this.match.cells, ...this.#pendingCells] };
  }

  get #isMyTurn() {
    const { started, result, seats, cells } = this.#expected;
    return started && !result && seats[cells.length] === this.step.seat;
  }

  /** @param {string[]} types */
  #isPending(...types) {
    return this.#pending.some(({ type }) => types.includes(type));
  }

  #follow() {
    const { match, status, reconnecting } = this.live;
    const shown = status?.partner?.connected && !reconnecting && !this.match.result;
    if (this.step.program) this.#partner.textContent = label("partner.program");
    else this.#partner.textContent = shown ? label("partner.connected") : "";
    if (match?.id !== this.match.id || match.version < this.match.version) return;
    if (match.version === this.match.version) return this.#followClock();
    const moved = match.cells.length > this.match.cells.length;
    this.match = match;
    this.#matchAt = this.live.matchAt;
    const wasLate = this.#pending.some((action) => cameTooLate(action, match));
    this.#pending = this.#pending.filter((action) => !isSettled(action, match));
    this.#draw();
    if (wasLate) this.#problem.textContent = label("clock.late_move");
    const cell = match.cells.at(-1);
    const state = this.#state.textContent ?? "";
    const piece = moved ? `${this.board.labelOf(cell, piecesOf(match).get(cell))}.` : "";
    const news = [piece, this.#randomPiece.textContent, state, this.#offer.firstChild?.textContent];
    announce(news.filter(Boolean).join(" "));
    if (document.hidden && (this.#isMyTurn || match.result)) callAttention(state);
  }

  /** Nothing has happened in the match, but the server may have said the time anew. */
  #followClock() {
    if (!this.#clock || this.live.matchAt === this.#matchAt) return;
    this.match = this.live.match;
    this.#matchAt = this.live.matchAt;
    this.#draw();
  }

  #setClock() {
    // The clock for a turn's second piece starts when the server has the first.
    const isRunning = this.#isMyTurn && !this.#isPending("move");
    if (isRunning) this.#clock?.runUntil(this.#matchAt + this.match.clock.left_ms);
    else this.#clock?.rest();
    this.#clock?.element.toggleAttribute("hidden", Boolean(this.match.result));
  }

  #draw() {
    const match = this.#expected;
    const { started, result, cells, offer } = match;
    this.#setClock();
    // The server's allowance is for the network, and no more time to think.
    const isInTime = !this.#clock?.isUp;
    const mayMove = this.#isMyTurn && isInTime && !this.#isPending("surrender", "accept");
    const marks = { last: cells.at(-1), line: result?.line, pending: this.#pendingCells };
    this.board.draw(piecesOf(match), mayMove ? colourOf(this.step.seat) : "", marks);
    if (mayMove) this.#startStopwatch(cells.length + 1);
    this.#state.textContent = stateText(this.step, match);
    this.#state.classList.toggle("yours", mayMove);
    this.#randomPiece.textContent = randomPieceText(this.step, match);
    this.#randomPiece.hidden = !this.#randomPiece.textContent;
    if (result) {
      this.dialog.close();
      this.#problem.replaceChildren();
    }
    this.tools.hidden = !started || Boolean(result);
    this.tools.disabled = this.#isPending("surrender", "accept");
    this.element.toggleAttribute("data-holding", !result);
    this.#offerButton.disabled = offer?.fate === "pending" || this.#isPending("offer");
    this.#offer.disabled = this.#isPending("surrender", "accept", "decline");
    this.#drawOffer();
  }

  #drawOffer() {
    const { offer, result } = this.match;
    const key = JSON.stringify(result ? null : offer);
    if (key === this.#offer.dataset.shown) return; // keeps the focus on its buttons
    this.#offer.dataset.shown = key;
    const mine = offer?.seat === this.step.seat;
    this.#offer.hidden = !offer || Boolean(result) || (!mine && offer.fate !== "pending");
    if (this.#offer.hidden) return this.#offer.replaceChildren();
    if (mine) {
      const news = offer.fate === "pending" ? "sent" : offer.fate;
      return this.#offer.replaceChildren(label(`offer.${news}`));
    }
    const answers = ["accept", "decline"].map((type) =>
      button(label(`offer.${type}`), () => this.#act({ type, number: offer.number })),
    );
    this.#offer.replaceChildren(h("strong", {}, label("offer.received")), ...answers);
    this.#offer.scrollIntoView({ block: "nearest" });
  }

  /** @param {number} number */
  #startStopwatch(number) {
    if (this.#stopwatches.has(number)) return;
    this.#stopwatches.set(number, stopwatch(this.drafts, `move:${number}`));
  }

  /**
   * Under gravity a column stays open, so the second click of a double click would be a move too.
   * @param {number} cell
   */
  #isDoubleClick(cell) {
    const before = this.#lastDrop;
    const drop = { column: cell % this.step.cols, at: performance.now() };
    if (drop.column === before.column && drop.at - before.at < DOUBLE_CLICK_MS) return true;
    this.#lastDrop = drop;
    return false;
  }

  /** @param {number} cell */
  #move(cell) {
    if (this.step.gravity && this.#isDoubleClick(cell)) return;
    const number = this.#expected.cells.length + 1;
    const ms = this.#stopwatches.get(number)?.() ?? undefined;
    this.#act({ type: "move", number, cell, response_ms: ms });
  }

  #offerDraw() {
    this.#act({ type: "offer", number: (this.match.offer?.number ?? 0) + 1 });
  }

  /** @param {Action} action */
  async #act(action) {
    this.#pending.push(action);
    this.#problem.replaceChildren();
    this.#draw();
    try {
      await this.live.act({ ...action, match: this.match.id });
    } catch (refusal) {
      // A repeat is refused too, when only the reply to the first sending was lost.
      await this.live.refresh().catch(() => {});
      if (isSettled(action, this.match)) return;
      this.#pending = this.#pending.filter((other) => other !== action);
      const reason = /** @type {Error} */ (refusal).message;
      this.#problem.textContent = label("match.not_sent", { reason });
      this.#draw();
    }
  }
}
