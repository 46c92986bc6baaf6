/** What the entry page and the study page share. */

import { byId, h, withHtml } from "../lib/dom.js";

/** What the server put in the page. */
export const page = JSON.parse(byId("page-data").textContent ?? "");

/**
 * One of the study's labels, with its `{names}` filled in.
 * @param {string} key
 * @param {Record<string, string | number>} [values]
 * @returns {string}
 */
export function label(key, values = {}) {
  const fill = (/** @type {string} */ whole, /** @type {string} */ name) => values[name] ?? whole;
  return page.labels[key].replace(/\{(\w+)\}/g, fill);
}

/**
 * Replace the screen, and tell screen readers by moving the focus to its heading.
 * @param {string} title
 * @param {(Node | null | false)[]} content
 */
export function show(title, ...content) {
  const heading = h("h1", { tabindex: -1 }, title);
  byId("main").replaceChildren(h("div", { class: "screen" }, heading, ...content));
  window.scrollTo(0, 0);
  heading.focus({ preventScroll: true });
}

/** @param {string} html sanitised by the server */
export function prose(html) {
  return withHtml(h("div", { class: "prose" }), html);
}

/** @param {string} text */
export function announce(text) {
  byId("announcer").textContent = text;
}

/** @param {{html: string, code: string, url: string}} exit */
export function showExit({ html, code, url }) {
  show(
    label("exit.title"),
    prose(html),
    code ? h("p", { class: "code" }, `${label("exit.code")}: `, h("strong", {}, code)) : null,
    url ? h("p", {}, h("a", { class: "primary", href: url }, label("exit.return"))) : null,
  );
}
