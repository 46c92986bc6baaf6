/** Plays a stretch of a match at a fixed pace. Only time in front of the participant counts. */

import { piecesOf } from "../board/board.js";
import { numbered } from "../board/replay.js";
import { announce, label } from "../participant/page.js";

const TICK_MS = 50;
const LONGEST_TICK_MS = 250; // a longer gap is a sleeping laptop, and nobody watched it

/**
 * Resolves when the last move has been shown.
 * @param {import("../board/board.js").Board} board
 * @param {{cells: number[], seats: number[], start: number, move_ms: number}} step
 * @param {import("../participant/form.js").Context} context
 * @returns {Promise<void>}
 */
export function playBack(board, step, { drafts, signal }) {
  let watchedMs = drafts.get("watched") ?? 0;
  let shown = -1;

  function draw() {
    const moves = step.move_ms ? Math.floor(watchedMs / step.move_ms) : Infinity;
    const count = Math.min(step.start + moves, step.cells.length);
    if (count === shown) return;
    const pieces = piecesOf(step, count);
    const cell = step.cells[count - 1];
    board.draw(pieces, "", numbered(step, count));
    shown = count;
    if (count === step.start) return;
    announce(label("watch.move", { number: count, cell: board.labelOf(cell, pieces.get(cell)) }));
  }

  draw();
  return new Promise((resolve) => {
    let last = performance.now();
    const timer = setInterval(() => {
      const gap = performance.now() - last;
      last += gap;
      if (document.hidden) return;
      watchedMs += Math.min(gap, LONGEST_TICK_MS);
      drafts.set("watched", watchedMs);
      draw();
      if (shown < step.cells.length) return;
      clearInterval(timer);
      resolve();
    }, TICK_MS);
    signal.addEventListener("abort", () => clearInterval(timer));
  });
}
