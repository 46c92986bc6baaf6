/** The screens of a play block. Each export is named after its step. */

import { button, h } from "../lib/dom.js";
import { reportActivity } from "../live/activity.js";
import { showAlerts } from "../live/alerts.js";
import { allowChime, callAttention } from "../live/attention.js";
import { Connection } from "../live/connection.js";
import { label, prose } from "../participant/page.js";
import {
  finishedMatch,
  foldedRules,
  labelledBoard,
  matchTitle,
  rulesCard,
} from "../participant/parts.js";
import { slider } from "../participant/slider.js";
import { LiveMatch, resultText, seatLine } from "./match.js";

/** @typedef {import("../participant/form.js").Draw} Draw */

/** @type {Connection | undefined} */
let connection;
let wasInLobby = false;

document.addEventListener("click", allowChime, { capture: true });

/**
 * One connection lasts from a block's lobby to its last match.
 * @param {import("../participant/form.js").Context} context
 */
function connect(context) {
  if (connection) return connection;
  connection = new Connection(context);
  showAlerts(connection, context.blockSignal);
  reportActivity(connection, context.blockSignal);
  context.blockSignal.addEventListener("abort", () => {
    connection?.end();
    connection = undefined;
  });
  allowChime(); // after a reload there may be no click, and some browsers need none
  return connection;
}

/** @param {number} ms */
function minutes(ms) {
  const seconds = Math.floor(ms / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** @param {any} step */
function roundTitle({ round }) {
  const { practice, round_count: rounds, game_number: game, game_count: games } = round;
  if (!practice && rounds === 1) return matchTitle({ trial: game, trials: games });
  const key = practice ? "match.practice" : "match.round";
  return label(games > 1 ? `${key}_of_game` : key, round);
}

/** @type {Draw} */
export const instructions = (step) => ({
  title: label("instructions.title"),
  content: [prose(step.html)],
});

/** @type {Draw} */
export const lobby = (step, context) => {
  const live = connect(context);
  if (step.program) {
    const notice = h("div", { "data-holding": true }, prose(step.html));
    return { title: label("lobby.program"), content: [notice] };
  }
  const start = performance.now() - step.waited_ms;
  const clock = h("p", { class: "code", role: "timer", "data-holding": true });
  const tick = () => {
    const waited = minutes(Math.min(performance.now() - start, step.limit_ms));
    clock.textContent = label("lobby.time", { waited, limit: minutes(step.limit_ms) });
  };
  tick();
  live.addEventListener("change", tick, { signal: context.signal });
  wasInLobby = true;
  // It is refused only if a partner has just been found.
  const meetModel = () => live.act({ type: "meet_model" }).catch(() => {});
  return {
    title: label("lobby.title"),
    content: [
      step.note !== null && h("div", { class: "note" }, prose(step.note)),
      prose(step.html),
      clock,
      step.offer_model && button(label("lobby.model"), meetModel),
    ],
  };
};

/** @type {Draw} */
export const read = (step, context) => {
  connect(context);
  const news = label(step.program ? "partner.program" : "lobby.found");
  const found = (wasInLobby || step.program) && h("p", { class: "note" }, news);
  if (wasInLobby) callAttention(news);
  wasInLobby = false;
  const board = labelledBoard(step, label("match.board"));
  board.draw(new Map(), "");
  return {
    title: roundTitle(step),
    content: [
      found,
      Boolean(step.terms) && prose(step.terms),
      rulesCard(step),
      h("div", { class: "match" }, seatLine(step), board.element),
    ],
    button: label("match.ready"),
  };
};

/** @type {Draw} */
export const play = (step, context) => ({
  title: roundTitle(step),
  content: [new LiveMatch(step, connect(context), context).element],
  inView: ".board",
  after: rulesCard(step),
});

/** @type {Draw} The finished match, above whatever is asked about it. */
export const review = (step, context) => {
  connect(context);
  const { cells, seats, result } = step.match;
  const stepper = finishedMatch(step, { cells, seats, line: result.line });
  const state = h("p", { class: "state" }, resultText(step, step.match));
  return {
    title: roundTitle(step),
    content: [
      h("section", { class: "match finished" }, seatLine(step), state, stepper),
      step.program && h("p", { class: "hint" }, label("partner.program")),
      foldedRules(step),
      Boolean(step.html) && prose(step.html),
      ...(step.sliders ?? []).map(slider),
    ],
    inView: step.sliders ? ".slider" : ".board",
  };
};

export { review as rate, review as skill };

/** @type {Draw} */
export const cut_short = (step) => {
  wasInLobby = false;
  return { title: label("cut_short.title"), content: [prose(step.html)] };
};
