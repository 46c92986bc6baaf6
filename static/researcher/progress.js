/** Keeps the progress of some jobs up to date, and shows their results when they end. */

import { byId } from "../lib/dom.js";

const progress = byId("progress");
const isRunning = () => Boolean(progress.querySelector("[data-active]"));

while (isRunning()) {
  await new Promise((resolve) => setTimeout(resolve, 2000));
  const reply = await fetch("?part").catch(() => null);
  if (reply?.ok && !reply.redirected) progress.innerHTML = await reply.text();
  if (!isRunning()) location.replace(location.pathname);
}
