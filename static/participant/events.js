/** What is noted during every step, beside its answer: tab changes, pastes and translation. */

import { language } from "./page.js";

/** @typedef {(event: object) => void} Note */

/**
 * Call it once the step is on the screen.
 * @param {Note} note
 * @param {AbortSignal} signal
 */
export function noteEvents(note, signal) {
  noteTabChanges(note, signal);
  notePastes(note, signal);
  noteTranslation(note, signal);
}

/**
 * @param {Note} note
 * @param {AbortSignal} signal
 */
function noteTabChanges(note, signal) {
  // Leaving the page hides it too, and a reload must not look like a visit to another tab.
  let leaving = false;
  window.addEventListener("pagehide", () => (leaving = true), { signal });
  window.addEventListener("pageshow", () => (leaving = false), { signal });
  const changed = () => leaving || note({ kind: document.visibilityState });
  document.addEventListener("visibilitychange", changed, { signal });
}

/**
 * @param {Note} note
 * @param {AbortSignal} signal
 */
function notePastes(note, signal) {
  const pasted = (/** @type {ClipboardEvent} */ { target, clipboardData }) => {
    if (!(target instanceof HTMLTextAreaElement || target instanceof HTMLInputElement)) return;
    const characters = clipboardData?.getData("text").length ?? 0;
    note({ kind: "paste", field: target.name, characters });
  };
  document.addEventListener("paste", pasted, { signal });
}

/**
 * No browser reports that it translates. Some change the page's language, and all its words.
 * @param {Note} note
 * @param {AbortSignal} signal
 */
function noteTranslation(note, signal) {
  const heading = /** @type {HTMLElement} */ (document.querySelector("h1"));
  const title = heading.textContent;
  const observer = new MutationObserver(check);

  function check() {
    if (document.documentElement.lang === language && heading.textContent === title) return;
    observer.disconnect();
    note({ kind: "translated" });
  }

  observer.observe(document.documentElement, { attributeFilter: ["lang"] });
  observer.observe(heading, { subtree: true, childList: true, characterData: true });
  signal.addEventListener("abort", () => observer.disconnect());
  check();
}
