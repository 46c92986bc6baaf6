import { h, withHtml } from "../lib/dom.js";
import { label } from "./page.js";

const THUMB_PX = 28; // as in style.css
const DRAG_PX = 12; // a finger that moves less is tapping
const STRAY_PX = 40; // a finger that drags may stray this far up or down

/**
 * A slider from 0 to 100 that starts with no value and no thumb.
 * @param {{key: string, prompt: string, anchors: string[]}} question
 * @returns {import("./fields.js").Field}
 */
export function slider({ key, prompt, anchors }) {
  const id = `field-${key}`;
  const range = { type: "range", min: 0, max: 100 };
  const input = h("input", { id, name: key, ...range, "aria-describedby": `${id}-anchors` });
  const track = h("div", { class: "track" }, input);
  const reading = h("div", { class: "reading", "aria-hidden": "true" });
  /** @type {number | null} */
  let value = null;

  /** @param {number | null} shown */
  function draw(shown) {
    input.value = String(shown ?? 50);
    input.classList.toggle("unset", shown === null);
    if (shown === null) {
      input.setAttribute("aria-valuetext", label("slider.unset"));
      reading.replaceChildren(label("slider.unset"));
    } else {
      input.removeAttribute("aria-valuetext");
      reading.replaceChildren(h("strong", { translate: "no" }, input.value));
    }
  }

  /** @param {number | null} given */
  function set(given) {
    value = given;
    draw(value);
  }

  /** @param {number} given */
  function answer(given) {
    set(given);
    input.dispatchEvent(new Event("input", { bubbles: true }));
  }

  /** @param {number} x */
  function valueAt(x) {
    const { left, width } = input.getBoundingClientRect();
    const share = (x - left - THUMB_PX / 2) / (width - THUMB_PX);
    const fromLeft = Math.round(100 * Math.max(0, Math.min(share, 1)));
    // The browser mirrors the input, and the anchors with it.
    return getComputedStyle(input).direction === "rtl" ? 100 - fromLeft : fromLeft;
  }

  const isLocked = () => input.matches(":disabled");
  /** @param {number} x */
  const answerAt = (x) => isLocked() || answer(valueAt(x));
  /** @param {number | null} x */
  const previewAt = (x) => draw(x === null || isLocked() ? value : valueAt(x));

  // The input itself takes no pointer, because it would move at the first touch of a scroll.
  followMouse(track, input, answerAt);
  followFinger(track, previewAt, answerAt);
  input.addEventListener("input", () => set(input.valueAsNumber));
  input.addEventListener("keydown", (event) => {
    if (event.key === "PageUp" || event.key === "PageDown") {
      event.preventDefault();
      window.scrollBy(0, (event.key === "PageUp" ? -0.8 : 0.8) * window.innerHeight);
    } else if (value === null && /^(Arrow.*|Enter| )$/.test(event.key)) {
      event.preventDefault();
      answer(50);
    }
  });

  draw(value);
  const element = h(
    "div",
    { class: "field slider" },
    withHtml(h("label", { for: id }), prompt),
    reading,
    track,
    h("div", { class: "anchors", id: `${id}-anchors` }, ...anchors.map((a) => h("span", {}, a))),
  );
  return { key, element, value: () => value, restore: set };
}

/**
 * @param {HTMLElement} track
 * @param {HTMLElement} input gets the focus, so that the arrow keys can refine the answer
 * @param {(x: number) => void} answerAt
 */
function followMouse(track, input, answerAt) {
  track.addEventListener("pointerdown", (event) => {
    if (event.pointerType !== "mouse" || event.button !== 0) return;
    track.setPointerCapture(event.pointerId);
    input.focus({ preventScroll: true });
    answerAt(event.clientX);
  });
  track.addEventListener("pointermove", (event) => {
    const isPressed = event.pointerType === "mouse" && track.hasPointerCapture(event.pointerId);
    if (isPressed) answerAt(event.clientX);
  });
  track.addEventListener("mousedown", (event) => event.preventDefault()); // it would take the focus
}

/**
 * A finger or pen answers by a tap, or when it lifts from a sideways drag.
 * @param {HTMLElement} track
 * @param {(x: number | null) => void} previewAt null puts the answer back
 * @param {(x: number) => void} answerAt
 */
function followFinger(track, previewAt, answerAt) {
  /** @type {PointerEvent | null} */
  let start = null;
  let isDragging = false;

  function forget() {
    start = null;
    isDragging = false;
    previewAt(null);
  }

  track.addEventListener("pointerdown", (event) => {
    forget();
    if (event.pointerType !== "mouse" && event.isPrimary) start = event;
  });
  track.addEventListener("pointermove", (event) => {
    if (event.pointerId !== start?.pointerId) return;
    const across = Math.abs(event.clientX - start.clientX);
    const along = Math.abs(event.clientY - start.clientY);
    if (along > Math.max(across, isDragging ? STRAY_PX : DRAG_PX)) return forget();
    isDragging ||= across > DRAG_PX;
    if (isDragging) previewAt(event.clientX);
  });
  track.addEventListener("pointerup", (event) => {
    if (!isDragging) return;
    answerAt(event.clientX);
    forget();
  });
  track.addEventListener("pointercancel", forget);
  // A touch that only stops a scroll has a pointerup, but no click.
  track.addEventListener("click", () => {
    if (start) answerAt(start.clientX);
    forget();
  });
}
