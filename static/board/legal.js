/** Where a piece can go. The server has the same rule, in games/position.py, and the last word. */

/**
 * @typedef {object} Shape a board without its pieces
 * @property {number} rows
 * @property {number} cols
 * @property {boolean} [infinite]
 * @property {boolean} [gravity]
 * @property {number[]} [blocked]
 */

/**
 * For each cell, the move that pressing it makes, or null. Under gravity, all cells of a column
 * make the same move, down to any blocked cell.
 * @param {Shape} shape
 * @param {{has: (cell: number) => boolean}} taken
 * @returns {(number | null)[]}
 */
export function movesByCell({ rows, cols, gravity, blocked = [] }, taken) {
  const isBlocked = new Set(blocked);
  /** @type {(number | null)[]} */
  const moves = Array(rows * cols).fill(null);
  for (let cell = moves.length - 1; cell >= 0; cell--) {
    const below = gravity ? (moves[cell + cols] ?? null) : null;
    if (!isBlocked.has(cell)) moves[cell] = below ?? (taken.has(cell) ? null : cell);
  }
  // The pieces of a column belong to it too.
  for (let cell = cols; gravity && cell < moves.length; cell++) {
    if (!isBlocked.has(cell)) moves[cell] ??= moves[cell - cols];
  }
  return moves;
}
