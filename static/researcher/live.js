/** Keeps a running study's page up to date. */

import { byId, withHtml } from "../lib/dom.js";

const EVERY_MS = 2000;
let shown = "";

async function update() {
  // A redirect leads to the login page.
  const response = await fetch("?part", { redirect: "error" }).catch(() => null);
  const html = response?.ok ? await response.text().catch(() => null) : null;
  byId("stale").textContent = html === null ? "It is out of date: the server does not answer." : "";
  if (html !== null && html !== shown) withHtml(byId("live"), (shown = html));
}

for (;;) {
  await new Promise((resolve) => setTimeout(resolve, EVERY_MS));
  if (!document.hidden) await update();
}
