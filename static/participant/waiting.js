/** The page that asks people to wait. It loads their address again once the server has room. */

import { backoff, sleep, WHILE_BUSY } from "../lib/backoff.js";

async function hasRoom() {
  try {
    // Reloading blindly could leave them on the browser's own error page.
    return (await fetch(location.href, { method: "HEAD" })).status < 500;
  } catch {
    return false;
  }
}

async function wait() {
  let failures = 0;
  do {
    failures += 1;
    await sleep(backoff(failures, WHILE_BUSY));
  } while (!(await hasRoom()));
  location.reload();
}

wait();
