/** Keeps a browser's own habits from repeating or undoing a researcher's work. */

const PATIENCE_MS = 15_000; // a press that has had no reply can be repeated after this

/** @type {Map<Element, number>} */
const pressedAt = new Map();
let hasUnsavedEdits = false;

/**
 * @param {unknown} form
 * @returns {form is HTMLFormElement}
 */
const changesData = (form) => form instanceof HTMLFormElement && form.method === "post";

// Back loads a page afresh. The browser would then put the old values over the current ones, and
// the server would take them for edits.
for (const form of document.forms) {
  if (changesData(form) && form.id !== "login-form") form.autocomplete = "off";
}

// Since Back restores nothing, leaving a half-edited page needs a confirmation.
document.addEventListener("input", ({ target }) => {
  const form = target instanceof Element && target.closest("form");
  if (form && form.elements.namedItem("_shown")) hasUnsavedEdits = true;
});
window.addEventListener("beforeunload", (event) => hasUnsavedEdits && event.preventDefault());

// On a slow network, a second press would act twice, or hide the reply to the first.
document.addEventListener("submit", (event) => {
  if (event.defaultPrevented || !changesData(event.target)) return;
  if (event.target.target === "_blank") return; // a preview leaves this page as it is
  const pressed = event.submitter ?? event.target;
  const now = performance.now();
  if (now - (pressedAt.get(pressed) ?? -Infinity) < PATIENCE_MS) return event.preventDefault();
  pressedAt.set(pressed, now);
  hasUnsavedEdits = false;
});
window.addEventListener("pageshow", () => pressedAt.clear());
