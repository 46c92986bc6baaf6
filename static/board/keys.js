/**
 * The cell that a key moves the focus to, or null for any other key.
 * @param {string} key
 * @param {number} cell
 * @param {number} rows
 * @param {number} cols
 */
export function arrowTarget(key, cell, rows, cols) {
  const row = Math.floor(cell / cols);
  const col = cell % cols;
  /** @type {Record<string, [number, number]>} */
  const targets = {
    ArrowUp: [Math.max(row - 1, 0), col],
    ArrowDown: [Math.min(row + 1, rows - 1), col],
    ArrowLeft: [row, Math.max(col - 1, 0)],
    ArrowRight: [row, Math.min(col + 1, cols - 1)],
    Home: [row, 0],
    End: [row, cols - 1],
  };
  return key in targets ? targets[key][0] * cols + targets[key][1] : null;
}
