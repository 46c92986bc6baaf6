/** The screens of an invent block. Each export is named after its step. */
import { h } from "../lib/dom.js";
import { textField } from "../participant/fields.js";
import { label, page, prose, verbatim } from "../participant/page.js";
import { labelledBoard } from "../participant/parts.js";
import { request } from "../participant/request.js";
import { slider } from "../participant/slider.js";
import { Builder } from "./builder.js";
import { Scratchpad, sizeIn } from "./scratchpad.js";
import { TryOut } from "./try_out.js";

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
export const build = (step) => {
  const builder = new Builder(step.controls, () => tryOut.startAgain());
  const tryOut = new TryOut((moves) => request(`${page.api}invention/`, { game: builder.values, moves }));
  tryOut.startAgain();
  /** @param {Record<string, string>} values */
  const restore = (values) => {
    builder.values = values;
    tryOut.startAgain();
  };
  const game = { key: "game", element: builder.element, value: () => builder.values, restore };
  return { title: label("create.title"), content: [prose(step.html), game, tryOut.element], button: label("build.done") };
};

/** @param {any} step */
function describedGame(step) {
  const size = h("p", {}, `${label("create.size")}: `, verbatim(step.board_size));
  return h("div", { class: "rules typed" }, size, h("p", {}, verbatim(step.rules)));
}

/** @param {{shape: any, sentences: string[]}} step */
function builtGame({ shape, sentences }) {
  const board = labelledBoard(shape, label("build.your_rules"));
  board.draw(new Map(), "");
  const rules = h("div", { class: "rules" }, ...sentences.map((sentence) => h("p", {}, sentence)));
  return h("div", {}, rules, h("div", { class: "spaced" }, board.element));
}

/** @type {Draw} */
export const rate_own = (step) => ({
  title: label("create.rate_title"),
  content: [step.shape ? builtGame(step) : describedGame(step), ...step.sliders.map(slider)],
  inView: ".slider",
});
