/** What the entry page and the study page share. */

import { byId, h, withHtml } from "../lib/dom.js";

const ANNOUNCEMENT_MS = 10_000;

/** @type {number | undefined} */
let announcementTimer;

/** What the server put in the page. */
export const page = JSON.parse(byId("page-data").textContent ?? "");

/** The study's. */
export const language = document.documentElement.lang;

// As in groundwork/languages/formats.py: {name}, or {name, plural, one {# game} other {# games}}.
const PLACEHOLDER = /\{(\w+)(?:\s*,\s*plural\s*,((?:\s*\w+\s*\{[^{}]*\})+)\s*)?\}/g;
const FORM = /(\w+)\s*\{([^{}]*)\}/g;
const plurals = new Intl.PluralRules(language);
// Latin digits, as the server writes them.
const numbers = new Intl.NumberFormat(`${language}-u-nu-latn`, { maximumFractionDigits: 10 });

/** @param {number} number */
export const formatNumber = (number) => (language === "en" ? String(number) : numbers.format(number));

/** @type {Record<string, string>} */
let labels = page.labels;

/** @param {Record<string, string>} ofTheBlock */
export function useLabels(ofTheBlock) {
  labels = { ...page.labels, ...ofTheBlock };
}

/**
 * One of the study's or the block's labels, with its `{names}` and plurals filled in.
 * @param {string} key
 * @param {Record<string, string | number>} [values]
 * @returns {string}
 */
export function label(key, values = {}) {
  if (!(key in labels)) throw new Error(`There is no label “${key}”.`);
  return labels[key].replace(PLACEHOLDER, (whole, name, forms = "other {#}") => {
    const value = values[name] ?? null;
    return value === null ? whole : (inflected(forms, value) ?? whole);
  });
}

/**
 * @param {string} forms
 * @param {string | number} value
 */
function inflected(forms, value) {
  const byCategory = new Map([...forms.matchAll(FORM)].map((found) => [found[1], found[2]]));
  const isNumber = typeof value === "number";
  const form = byCategory.get(isNumber ? plurals.select(value) : "other") ?? byCategory.get("other");
  return form?.replaceAll("#", () => (isNumber ? formatNumber(value) : value));
}

/**
 * Replace the screen, and tell screen readers by moving the focus to its heading.
 * @param {string} title
 * @param {(Node | null | false)[]} content
 */
export function show(title, ...content) {
  const heading = h("h1", { tabindex: -1 }, title);
  byId("main").replaceChildren(h("div", { class: "screen" }, heading, ...content));
  document.body.classList.remove("board-beside");
  announce("");
  window.scrollTo(0, 0);
  heading.focus({ preventScroll: true });
}

/** @param {string} html sanitised by the server */
export function prose(html) {
  return withHtml(h("div", { class: "prose" }), html);
}

/**
 * Say something to screen readers. It is then taken away, or they would find it as stale text.
 * @param {string} text
 */
export function announce(text) {
  const announcer = byId("announcer");
  announcer.textContent = text;
  clearTimeout(announcementTimer);
  announcementTimer = setTimeout(() => announcer.replaceChildren(), ANNOUNCEMENT_MS);
}

/**
 * A code, an id or somebody's own words, which a browser that translates must leave alone.
 * @param {string} text
 */
export const verbatim = (text) => h("span", { translate: "no", dir: "auto" }, text);

/** @param {{html: string, code: string, url: string}} exit */
export function showExit({ html, code, url }) {
  show(
    label("exit.title"),
    prose(html),
    code ? h("p", { class: "code" }, `${label("exit.code")}: `, h("strong", {}, verbatim(code))) : null,
    url ? h("p", {}, h("a", { class: "primary", href: url }, label("exit.return"))) : null,
  );
}
