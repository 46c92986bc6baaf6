/** The explorer's board, with an agent's numbers on its cells and in a table. */

import { Board, colourOf, piecesOf } from "../board/board.js";
import { byId, h } from "../lib/dom.js";
import { describeCell, describeFall } from "./wording.js";

/** @type {Record<string, string>} */
const TITLES = { chance: "Chance, %", value: "Value", centre: "Centre", connect: "Connect", block: "Block" };
const LISTED = 6;
/** @type {Board} */
let board;
let shownShape = "";

/**
 * @param {any} position
 * @param {string} show which of its numbers go on the cells
 * @param {(cell: number) => void} onChoose
 */
export function drawPosition(position, show, onChoose) {
  const { shape, legal, cells, seats, result, numbers } = position;
  if (shownShape !== JSON.stringify(shape)) {
    shownShape = JSON.stringify(shape);
    board = new Board({ ...shape, name: "The board", describe: describeCell, describeFall, onChoose });
    byId("board").replaceChildren(board.element);
  }
  const [name, pieces, seat] = [show || "chance", piecesOf(position), seats[cells.length]];
  const empty = board.cells.map((_, cell) => cell).filter((cell) => !pieces.has(cell) && !shape.blocked.includes(cell));
  const marks = numbers[name] ? heatOf(name, numbers[name], legal) : {};
  if (name === "number") Object.assign(marks, { texts: new Map(empty.map((cell) => [cell, String(cell)])) });
  board.draw(pieces, result ? "" : colourOf(seat), { ...marks, last: cells.at(-1), line: result?.line });

  const lacking = !result && name in TITLES && !numbers[name];
  byId("status").textContent =
    statusOf(result, seat) + (lacking ? " Only the Intuitive Gamer's value has this part." : "");
  byId("cells").replaceChildren(...(result || show === "nothing" ? [] : tableOf(position)));
}

/**
 * @param {{winner: number | null} | null} result
 * @param {number} seat
 */
function statusOf(result, seat) {
  const player = (/** @type {number} */ own) => `Player ${own} (${colourOf(own)})`;
  if (!result) return `${player(seat)} to move.`;
  return result.winner ? `${player(result.winner)} has won.` : "It is a draw.";
}

/**
 * The highest number is the darkest.
 * @param {string} name
 * @param {number[]} numbers
 * @param {number[]} legal
 */
function heatOf(name, numbers, legal) {
  const shown = legal.map((cell) => numbers[cell]);
  const least = Math.min(0, ...shown);
  const most = Math.max(...shown);
  const heat = numbers.map(() => 0);
  /** @type {Map<number, string>} */
  const texts = new Map();
  for (const cell of legal) {
    heat[cell] = (numbers[cell] - least) / (most - least || 1);
    if (name !== "chance") texts.set(cell, short(numbers[cell]));
    else if (numbers[cell] >= 0.005) texts.set(cell, (100 * numbers[cell]).toFixed(0));
  }
  return { heat, texts };
}

/** @param {number} number */
function short(number) {
  const size = Math.abs(number);
  return size >= 10_000 ? number.toExponential(0) : number.toFixed(size >= 100 || !number ? 0 : 1);
}

/** @param {any} position */
function tableOf({ shape: { cols }, legal, misere, numbers }) {
  const names = Object.keys(numbers);
  const likeliest = [...legal].sort((a, b) => numbers.chance[b] - numbers.chance[a]).slice(0, LISTED);
  const row = (/** @type {number} */ cell) =>
    h(
      "tr",
      { class: "number" },
      h("th", { scope: "row" }, `${Math.floor(cell / cols) + 1}, ${(cell % cols) + 1}`),
      ...names.map((name) => h("td", {}, short(numbers[name][cell] * (name === "chance" ? 100 : 1)))),
    );
  const head = [h("th", { class: "words" }, "Cell"), ...names.map((name) => h("th", {}, TITLES[name]))];
  const table = h(
    "table",
    { class: "data" },
    h("caption", {}, "Its likeliest cells, by row and column"),
    h("thead", {}, h("tr", { class: "number" }, ...head)),
    h("tbody", {}, ...likeliest.map(row)),
  );
  const scrolling = { class: "scrolls", tabindex: 0, role: "region", "aria-label": "Likeliest cells" };
  const note = "In a misère game, the higher the sum of the three parts, the lower the value.";
  return [h("div", scrolling, table), ...(misere && numbers.centre ? [h("p", {}, note)] : [])];
}
