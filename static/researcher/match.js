/** Replays a match, with the model's heat map for each next move. */

import { Board } from "../board/board.js";
import { replay } from "../board/replay.js";
import { byId } from "../lib/dom.js";
import { replaceKeepingFocus } from "./focus.js";
import { describeCell, nameOfStep } from "./wording.js";

const readMatch = () => JSON.parse(byId("match-data").textContent ?? "");
let match = readMatch();
let shown = match.cells.length;

const board = new Board({ ...match, name: "The board", describe: describeCell });

/**
 * @param {number} count
 * @param {import("../board/board.js").Marks} marks
 */
function caption(count, marks) {
  shown = count;
  /** @type {number[] | undefined} */
  const chances = match.heat[count];
  const position = `After move ${count} of ${match.cells.length}.`;
  byId("board-file").setAttribute("href", `${count}.svg`);
  byId("heat-file").setAttribute("href", `${count}-model.svg`);
  byId("heat-offer").hidden = !chances;
  if (!chances) return position;
  const most = Math.max(...chances);
  marks.heat = chances.map((chance) => chance / most);
  chances.forEach((chance, cell) => chance >= 0.005 && marks.texts?.set(cell, percent(chance)));
  const cell = match.cells[count];
  const place = `row ${Math.floor(cell / match.cols) + 1}, column ${(cell % match.cols) + 1}`;
  const chance = (100 * chances[cell]).toPrecision(3);
  return `${position} Player ${match.seats[count]} then played ${place}; the model gave that ${chance}%.`;
}

/** @param {number} chance */
const percent = (chance) => String(Math.round(100 * chance));

function draw() {
  const stepper = byId("stepper");
  replaceKeepingFocus(stepper, () => [replay(board, match, { nameOf: nameOfStep, caption, from: shown })]);
}

byId("state").addEventListener("updated", () => {
  const wasAtTheEnd = shown === match.cells.length;
  match = readMatch();
  if (wasAtTheEnd) shown = match.cells.length; // somebody who has stepped back stays there
  draw();
});
draw();
