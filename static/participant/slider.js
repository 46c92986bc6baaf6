import { h, withHtml } from "../lib/dom.js";
import { label } from "./page.js";

const THUMB_PX = 28; // as in style.css

/**
 * A slider from 0 to 100 that starts with no value and no thumb.
 * @param {{key: string, prompt: string, anchors: string[]}} question
 * @returns {import("./fields.js").Field}
 */
export function slider({ key, prompt, anchors }) {
  const id = `field-${key}`;
  const input = h("input", {
    id,
    name: key,
    type: "range",
    min: 0,
    max: 100,
    class: "unset",
    "aria-valuetext": label("slider.unset"),
    "aria-describedby": `${id}-anchors`,
  });
  const reading = h("div", { class: "reading", "aria-hidden": "true" }, label("slider.unset"));
  const isUnset = () => input.classList.contains("unset");

  /** @param {number} value */
  function set(value) {
    input.value = String(value);
    input.classList.remove("unset");
    input.removeAttribute("aria-valuetext");
    reading.replaceChildren(h("strong", {}, input.value));
  }

  /** @param {number} value */
  function answer(value) {
    set(value);
    input.dispatchEvent(new Event("input", { bubbles: true }));
  }

  /** @param {MouseEvent} event */
  function answerAt({ clientX }) {
    const { left, width } = input.getBoundingClientRect();
    answer(Math.round((100 * (clientX - left - THUMB_PX / 2)) / (width - THUMB_PX)));
  }

  input.addEventListener("input", () => set(input.valueAsNumber));
  // A browser reports nothing for a press on the hidden thumb, and iOS nothing for one on the
  // track. A touch counts only once it is a tap, so that scrolling past gives no answer.
  input.addEventListener("pointerdown", (event) => {
    if (event.pointerType === "mouse" && event.button === 0 && isUnset()) answerAt(event);
  });
  input.addEventListener("pointerup", (event) => event.pointerType !== "mouse" && answerAt(event));
  input.addEventListener("keydown", (event) => {
    if (!isUnset() || !/^(Arrow.*|Enter| )$/.test(event.key)) return;
    event.preventDefault();
    answer(50);
  });

  const element = h(
    "div",
    { class: "field slider" },
    withHtml(h("label", { for: id }), prompt),
    reading,
    input,
    h("div", { class: "anchors", id: `${id}-anchors` }, ...anchors.map((a) => h("span", {}, a))),
  );
  return { key, element, value: () => (isUnset() ? null : input.valueAsNumber), restore: set };
}
