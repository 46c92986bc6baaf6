/**
 * How long to pause before trying again, in milliseconds. It doubles with each failure, and is
 * partly random so that a crowd does not come back all at once.
 * @param {number} failures in a row, from 1
 * @param {{first: number, longest: number}} pauses
 */
export function backoff(failures, { first, longest }) {
  return Math.min(first * 2 ** (failures - 1), longest) * (1 + Math.random());
}

/** For a server that says that it is busy. The first is its `Retry-After`. */
export const WHILE_BUSY = { first: 5000, longest: 15_000 };

/** @param {number} milliseconds */
export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
