/** Replays a match, with the model's heat map for each next move. */

import { Board } from "../board/board.js";
import { replay } from "../board/replay.js";
import { byId } from "../lib/dom.js";

/** @type {Record<string, string>} */
const NAMES = { first: "Start", back: "Back", forward: "Next", last: "End" };
const match = JSON.parse(byId("match-data").textContent ?? "");

const board = new Board({
  ...match,
  name: "The board",
  describe: (row, column, piece) => `Row ${row}, column ${column}: ${piece ?? "empty"}`,
});

/**
 * @param {number} count
 * @param {import("../board/board.js").Marks} marks
 */
function caption(count, marks) {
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

byId("replay").append(replay(board, match, { nameOf: (name) => NAMES[name], caption }));
