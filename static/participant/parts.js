/** Pieces that the screens of several tasks are made of. */

import { Board, colourOf } from "../board/board.js";
import { replay } from "../board/replay.js";
import { button, h, withHtml } from "../lib/dom.js";
import { label } from "./page.js";

/** @param {import("../board/board.js").Filling} [piece] */
export const pieceName = (piece) => label(`board.${piece ?? "empty"}`);

/** @type {import("../board/board.js").Describe} */
export const describeCell = (row, column, piece) => label("board.cell", { row, column, piece: pieceName(piece) });

/** @type {import("../board/board.js").DescribeFall} */
const describeFall = (cell, row) => label("board.fall", { cell, row });

/** @param {{rules: string}} step */
export const rulesCard = (step) => withHtml(h("div", { class: "rules" }), step.rules);

/** @param {{rules: string}} step */
export const foldedRules = (step) =>
  h("details", {}, h("summary", {}, label("match.rules")), rulesCard(step));

/** @param {number} seat */
export const swatch = (seat) => h("span", { class: "swatch", "data-piece": colourOf(seat) });

/**
 * @param {import("../board/legal.js").Shape} shape
 * @param {string} name
 * @param {(cell: number) => void} [onChoose]
 */
export function labelledBoard(shape, name, onChoose) {
  return new Board({ ...shape, name, describe: describeCell, describeFall, onChoose });
}

/** @param {{piece_of_turn?: {number: number, count: number}}} position */
export const pieceOfTurn = ({ piece_of_turn: piece }) => (piece && piece.count > 1 ? label("board.piece_of_turn", piece) : "");

/** @param {{trial: number, trials: number}} step */
export const matchTitle = (step) => label("match.title", { number: step.trial, count: step.trials });

/**
 * With numbered moves and controls to step through them.
 * @param {import("../board/legal.js").Shape} size
 * @param {{cells: number[], seats: number[], line: number[]}} match
 */
export const finishedMatch = (size, match) =>
  replay(labelledBoard(size, label("match.board")), match, {
    nameOf: (name) => label(`replay.${name}`),
    caption: (number) => label("replay.position", { number, count: match.cells.length }),
  });

/**
 * A button that asks before it acts, and its dialog.
 * @param {string} topic the labels are its button, title, text, cancel and confirm
 * @param {() => void} action
 * @param {object} [opener]
 * @param {string} [opener.text]
 * @param {string} [opener.look]
 * @returns {[HTMLButtonElement, HTMLDialogElement]}
 */
export function confirming(topic, action, { text = label(`${topic}.button`), look } = {}) {
  const dialog = h("dialog", { "aria-labelledby": `${topic}-title` });
  const confirm = () => {
    dialog.close();
    action();
  };
  dialog.append(
    h("h2", { id: `${topic}-title` }, label(`${topic}.title`)),
    h("p", {}, label(`${topic}.text`)),
    h(
      "div",
      { class: "actions" },
      button(label(`${topic}.cancel`), () => dialog.close(), "primary"),
      button(label(`${topic}.confirm`), confirm),
    ),
  );
  return [button(text, () => dialog.showModal(), look), dialog];
}
