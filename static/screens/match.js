/** A match as it is played. It draws the server's snapshots, and knows no rules. */

import { colourOf, piecesOf } from "../board/board.js";
import { callAttention } from "../live/attention.js";
import { button, h } from "../lib/dom.js";
import { announce, label } from "../participant/page.js";
import { confirming, labelledBoard, pieceName, swatch } from "../participant/parts.js";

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
  const maker = seats[cells.length - 1];
  const line = label(`result.${maker === seat ? "your" : "their"}_line`, { k: targets[maker - 1] });
  return [verdict, line, ...(misere ? [label("result.misere")] : [])].join(" ");
}

/**
 * @param {any} step
 * @param {any} match
 */
function stateText(step, match) {
  if (match.result) return resultText(step, match);
  if (!match.started) return label("match.waiting");
  const [before, now, next] = [-1, 0, 1].map((by) => match.seats[match.cells.length + by]);
  const turn = label(now === step.seat ? "match.your_turn" : "match.their_turn");
  if (now === before) return label("match.second_of_two", { turn });
  return now === next ? label("match.first_of_two", { turn }) : turn;
}

export class LiveMatch {
  #state = h("p", { class: "state" });
  #offer = h("div", { class: "offer note" });
  #problem = h("p", { class: "error", role: "alert" });
  #partner = h("p", { class: "hint" });
  #offerButton = button(label("offer.button"), () => this.#offerDraw());
  #turnShownAt = performance.now();
  #busy = false;

  /**
   * @param {any} step
   * @param {import("../live/connection.js").Connection} live
   * @param {AbortSignal} signal
   */
  constructor(step, live, signal) {
    this.step = step;
    this.live = live;
    this.match = step.match;
    this.board = labelledBoard(step, label("match.board"), (cell) => this.#move(cell));
    const surrender = confirming("surrender", () => this.#act({ type: "surrender" }));
    this.dialog = surrender[1];
    this.tools = h("div", { class: "tools" }, this.#offerButton, ...surrender);
    // The offer is below the board, so that its arrival moves no cell from under a finger.
    const below = [this.#offer, this.#problem, this.tools, this.#partner];
    const above = [seatLine(step), this.#state];
    this.element = h("section", { class: "match" }, ...above, this.board.element, ...below);
    this.#draw();
    this.#follow();
    live.addEventListener("change", () => this.#follow(), { signal });
  }

  get #isMyTurn() {
    const { started, result, seats, cells } = this.match;
    return started && !result && seats[cells.length] === this.step.seat;
  }

  #follow() {
    const { match, status, reconnecting } = this.live;
    const shown = status?.partner?.connected && !reconnecting && !this.match.result;
    this.#partner.textContent = shown ? label("partner.connected") : "";
    if (match?.id !== this.match.id || match.version <= this.match.version) return;
    const old = this.match;
    this.match = match;
    const moved = match.cells.length > old.cells.length;
    if (moved || !old.started) this.#turnShownAt = performance.now();
    this.#problem.textContent = "";
    this.#draw();
    const [cell, state] = [match.cells.at(-1), this.#state.textContent ?? ""];
    const piece = moved ? `${this.board.labelOf(cell, piecesOf(match).get(cell))}.` : "";
    announce(`${piece} ${state} ${this.#offer.firstChild?.textContent ?? ""}`);
    if (document.hidden && (this.#isMyTurn || match.result)) callAttention(state);
  }

  #draw() {
    const { started, result, cells, offer } = this.match;
    const next = this.#isMyTurn ? colourOf(this.step.seat) : "";
    this.board.draw(piecesOf(this.match), next, { last: cells.at(-1), line: result?.line });
    this.#state.textContent = stateText(this.step, this.match);
    this.#state.classList.toggle("yours", this.#isMyTurn);
    if (result) this.dialog.close();
    this.tools.hidden = !started || Boolean(result);
    this.element.toggleAttribute("data-holding", !result);
    this.#offerButton.disabled = offer?.fate === "pending";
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

  /** @param {number} cell */
  #move(cell) {
    const ms = Math.min(Math.round(performance.now() - this.#turnShownAt), 2 ** 31 - 1);
    this.#act({ type: "move", number: this.match.cells.length + 1, cell, response_ms: ms });
  }

  #offerDraw() {
    this.#act({ type: "offer", number: (this.match.offer?.number ?? 0) + 1 });
  }

  /** @param {object} action */
  async #act(action) {
    if (this.#busy) return;
    this.#busy = true;
    try {
      await this.live.act({ ...action, match: this.match.id });
    } catch (refusal) {
      if (!this.match.result) this.#problem.textContent = /** @type {Error} */ (refusal).message;
    }
    this.#busy = false;
  }
}
