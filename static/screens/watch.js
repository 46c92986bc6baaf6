/** The screens of a watch block. Each export is named after its step. */

import { h } from "../lib/dom.js";
import { label, prose } from "../participant/page.js";
import {
  finishedMatch,
  foldedRules,
  labelledBoard,
  matchTitle,
  rulesCard,
} from "../participant/parts.js";
import { slider } from "../participant/slider.js";
import { clickField } from "./clicks.js";
import { playBack } from "./playback.js";

/** @typedef {import("../participant/form.js").Draw} Draw */

/** @param {any} step */
const mark = (step) => !step.by_people && h("p", { class: "hint players" }, label("match.not_people"));

/** @type {Draw} */
export const instructions = (step, context) => ({
  title: label("instructions.title"),
  content: [
    prose(step.html),
    h("h2", {}, label("practice.title")),
    h("div", { class: "rules" }, h("p", {}, step.practice_rules)),
    clickField(step, context),
  ],
});

/** @type {Draw} */
export const read = (step) => {
  const board = labelledBoard(step, label("match.board"));
  board.draw(new Map(), "");
  return {
    title: matchTitle(step),
    content: [mark(step), rulesCard(step), h("div", { class: "match spaced" }, board.element)],
    button: label("match.start"),
  };
};

/** @type {Draw} The board is where the next screen has it, so that the two look like one. */
export const watch = (step, context) => {
  const board = labelledBoard(step, label("match.board"));
  const state = h("p", { class: "state" }, label("watch.playing"));
  const look = { class: "match", "data-holding": !step.may_skip };
  return {
    title: matchTitle(step),
    content: [mark(step), h("section", look, state, board.element)],
    button: step.may_skip ? label("watch.skip") : undefined,
    inView: ".board",
    finished: playBack(board, step, context),
    after: rulesCard(step),
  };
};

/** @type {Draw} */
export const suggest = (step, context) => ({
  title: matchTitle(step),
  content: [mark(step), clickField(step, context)],
  inView: ".board",
  after: rulesCard(step),
});

/** @type {Draw} */
export const rate = (step) => {
  const verdict = label(step.winner ? `result.seat${step.winner}` : "result.full_board");
  const why = step.winner && step.misere ? ` ${label("result.misere")}` : "";
  const state = h("p", { class: "state" }, verdict, why);
  return {
    title: matchTitle(step),
    content: [
      mark(step),
      h("section", { class: "match finished" }, state, finishedMatch(step, step)),
      foldedRules(step),
      ...step.skills.map(slider),
      prose(step.html),
      ...step.sliders.map(slider),
    ],
    inView: ".slider",
  };
};
