/** The screens of a positions block. Each export is named after its step. */

import {
  boardField,
  clickField,
  h,
  label,
  labelledBoard,
  pieceOfTurn,
  piecesOf,
  prose,
  rulesCard,
  Scratchpad,
  slider,
  swatch,
} from "../firstplay.js";

/** @param {any} step */
const titleOf = (step) => label("position.title", { number: step.trial, count: step.trials });

/** @param {any} step */
const moverOf = (step) => step.seats[step.cells.length];

/** @param {any} step */
function whoseTurn(step) {
  const seat = moverOf(step);
  const words = label(step.response === "ahead" ? `position.turn${seat}` : `position.you${seat}`);
  return h("p", { class: "mover" }, swatch(seat), `${words} ${pieceOfTurn(step)}`.trim());
}

/**
 * @param {any} step
 * @param {string} help
 * @param {Map<number, string>} [among]
 */
function moveField(step, help, among) {
  const name = label("position.board");
  const field = boardField({ key: "cells", size: step, name, most: 1, position: step, among });
  field.element.className = "field match tight";
  field.element.append(h("p", { class: "hint" }, help));
  return { ...field, missing: label(`${step.response}.missing`) };
}

/** @param {any} step */
function choiceField(step) {
  const [first, second] = step.choices;
  const help = label("choice.help", {
    first_row: Math.floor(first / step.cols) + 1,
    first_column: (first % step.cols) + 1,
    second_row: Math.floor(second / step.cols) + 1,
    second_column: (second % step.cols) + 1,
  });
  const letters = new Map();
  letters.set(first, label("choice.first"));
  letters.set(second, label("choice.second"));
  return moveField(step, help, letters);
}

/** @param {any} step */
function boardAndSlider(step) {
  const board = labelledBoard(step, label("position.board"));
  board.draw(piecesOf(step), "");
  const anchors = ["low", "middle", "high"].map((place) => label(`ahead.${place}`));
  // A prompt is HTML, and a label is plain text.
  const prompt = h("span", {}, label("ahead.question")).innerHTML;
  return [board.element, slider({ key: "ahead", prompt, anchors })];
}

/** @param {any} step */
function partsOf(step) {
  if (step.response === "ahead") return boardAndSlider(step);
  if (step.response === "choice") return [choiceField(step)];
  if (step.response === "move") return [moveField(step, label(step.gravity ? "move.column_help" : "move.help"))];
  const name = label("position.board");
  return [clickField({ key: "cells", position: step, name, count: step.clicks })];
}

/**
 * @param {any} step
 * @param {any} context
 */
function scratchpadOf(step, context) {
  return h(
    "section",
    { class: "second-board" },
    h("h2", {}, label("scratchpad.title")),
    h("p", { class: "hint" }, label("scratchpad.apart")),
    new Scratchpad(step.scratchpad, context, step).element,
  );
}

/** @param {any} step */
export const instructions = (step) => ({
  title: label("instructions.title"),
  content: [prose(step.html)],
});

/**
 * @param {any} step
 * @param {any} context
 */
export const position = (step, context) => ({
  title: titleOf(step),
  content: [rulesCard(step), whoseTurn(step), ...partsOf(step)],
  button: label("position.confirm"),
  after: step.scratchpad && scratchpadOf(step, context),
});

/** @param {any} step */
function verdictOf(step) {
  if (step.right === null) return label("feedback.neither");
  if (step.right) return label("feedback.right");
  const hasAnswered = step.chosen.length > 0 || step.ahead !== null;
  return label(hasAnswered ? "feedback.wrong" : "feedback.late");
}

/** @param {any} step */
function explanationOf(step) {
  if (step.best.length) return label("feedback.best");
  if (step.payoff === null) return "";
  return label(["feedback.red", "feedback.draw", "feedback.blue"][step.payoff + 1]);
}

/** @param {any} step */
function markedBoard(step) {
  /** @type {number[]} */
  const chosen = step.chosen;
  const isOneMove = step.response !== "clicks";
  const played = isOneMove ? { ...step, cells: [...step.cells, ...chosen] } : step;
  const texts = new Map();
  for (const cell of isOneMove ? [] : chosen) {
    const count = chosen.filter((other) => other === cell).length;
    texts.set(cell, label("suggest.count", { count }));
  }
  for (const cell of step.best) texts.set(cell, label("feedback.tick") + (texts.get(cell) ?? ""));
  const board = labelledBoard(step, label("position.board"));
  board.draw(piecesOf(played), "", { texts, line: step.best, last: isOneMove ? chosen[0] : -1 });
  return board.element;
}

/** @param {any} step */
export function feedback(step) {
  const state = h("p", { class: "state" }, verdictOf(step));
  if (step.earned) state.append(" ", label("feedback.earned"));
  const explanation = h("p", {}, explanationOf(step));
  return {
    title: titleOf(step),
    content: [h("section", { class: "match" }, state, markedBoard(step), explanation)],
    after: rulesCard(step),
  };
}
