/** The words of researchers' replays. Those that participants see come from their study. */

/** @type {Record<string, string>} */
const STEP_NAMES = { first: "Start", back: "Back", forward: "Next", last: "End" };

/** @param {string} name of a replay's button */
export const nameOfStep = (name) => STEP_NAMES[name];

/**
 * @param {number} row
 * @param {number} column
 * @param {string} [piece]
 */
export const describeCell = (row, column, piece) => `Row ${row}, column ${column}: ${piece ?? "empty"}`;

/** @type {import("../board/board.js").DescribeFall} */
export const describeFall = (cell, row) => `${cell}. The piece lands in row ${row}.`;
