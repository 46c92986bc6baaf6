/**
 * Keeps a page up to date without reloading it, for as long as it has an element with `data-active`.
 * Only elements with an id and `data-part` are replaced, so a form's fields belong outside them.
 * A view may answer `?part` with just the parts that change often.
 */

import { byId, h } from "../lib/dom.js";
import { replaceKeepingFocus } from "./focus.js";

const EVERY_MS = 2000;
const notice = h("p", { class: "notice", role: "status" }, "This page is out of date: the server does not answer, or you are logged out.");

/** @type {Map<string, string>} each part's HTML as the server last sent it */
const sent = new Map([...document.querySelectorAll("[data-part]")].map((part) => [part.id, part.innerHTML]));

const isActive = (/** @type {Document} */ page) => Boolean(page.querySelector("[data-active]"));

/**
 * @param {{whole: boolean}} options
 * @returns {Promise<Document>}
 */
async function fetchPage({ whole }) {
  const query = new URLSearchParams(location.search);
  if (!whole) query.set("part", "");
  // A redirect leads to the login page.
  const response = await fetch(`?${query}`, { redirect: "error" });
  if (!response.ok) throw new Error(response.statusText);
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

/** @param {Document} page */
function show(page) {
  for (const part of page.querySelectorAll("[data-part]")) {
    const shown = document.getElementById(part.id);
    if (!shown || sent.get(part.id) === part.innerHTML) continue;
    sent.set(part.id, part.innerHTML);
    const scrolled = [...shown.querySelectorAll(".scrolls")].map((region) => region.scrollLeft);
    replaceKeepingFocus(shown, () => [...part.childNodes]);
    shown.querySelectorAll(".scrolls").forEach((region, at) => (region.scrollLeft = scrolled[at] ?? 0));
    shown.dispatchEvent(new Event("updated"));
  }
}

async function update() {
  const page = await fetchPage({ whole: false });
  // Once the work has ended, its results are in the other parts.
  show(isActive(page) ? page : await fetchPage({ whole: true }));
}

while (isActive(document)) {
  await new Promise((resolve) => setTimeout(resolve, EVERY_MS));
  if (document.hidden) continue;
  await update().then(
    () => notice.remove(),
    () => byId("content").prepend(notice),
  );
}
