/** The screens of an invent block. Each export is named after its step. */
import { h } from "../lib/dom.js";
import { textField } from "../participant/fields.js";
import { label, prose, verbatim } from "../participant/page.js";
import { slider } from "../participant/slider.js";
import { Scratchpad, sizeIn } from "./scratchpad.js";

/** @typedef {import("../participant/form.js").Draw} Draw */

const RESIZE_DELAY_MS = 400; // typing 10 x 10 passes through 10 x 1

/** @type {Draw} */
export const create = (step, context) => {
  const pad = new Scratchpad(step.scratchpad, context);
  const size = textField({
    key: "board_size",
    prompt: [label("create.size")],
    maxLength: step.max_size_length,
    rows: 1,
    required: true,
  });
  const hint = h("p", { class: "hint", role: "status" }, label("create.size_help"));
  size.element.append(hint);

  const follow = () => {
    if (context.signal.aborted) return;
    const typed = String(size.value() ?? "");
    const found = sizeIn(typed);
    if (found) pad.resize(found);
    hint.textContent = label(found || !typed ? "create.size_help" : "create.size_unclear");
  };
  let timer = setTimeout(follow); // once a draft has been put back
  size.element.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(follow, RESIZE_DELAY_MS);
  });

  const prompt = [label("create.rules")];
  const rules = textField({ key: "rules", prompt, maxLength: step.max_length, required: true });
  return { title: label("create.title"), content: [prose(step.html), size, rules, pad.element] };
};

/** @type {Draw} */
export const rate_own = (step) => {
  const size = h("p", {}, `${label("create.size")}: `, verbatim(step.board_size));
  const card = h("div", { class: "rules typed" }, size, h("p", {}, verbatim(step.rules)));
  return {
    title: label("create.rate_title"),
    content: [card, ...step.sliders.map(slider)],
    inView: ".slider",
  };
};
