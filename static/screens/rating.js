/** The screens of a rating block. Each export is named after its step. */

import { label, prose } from "../participant/page.js";
import { rulesCard } from "../participant/parts.js";
import { slider } from "../participant/slider.js";
import { Scratchpad } from "./scratchpad.js";

/** @typedef {import("../participant/form.js").Draw} Draw */

/** @param {any} step */
const trialTitle = (step) => label("trial.title", { number: step.trial, count: step.trials });

/**
 * @param {any} step
 * @param {import("../participant/form.js").Context} context
 */
const anyScratchpad = (step, context) =>
  step.scratchpad !== null && new Scratchpad(step.scratchpad, context).element;

/** @type {Draw} */
export const instructions = (step, context) => ({
  title: label("instructions.title"),
  content: [prose(step.html), anyScratchpad(step, context)],
});

/** @type {Draw} */
export const think = (step, context) => ({
  title: trialTitle(step),
  content: [rulesCard(step), prose(step.html), anyScratchpad(step, context)],
});

/** @type {Draw} */
export const rate = (step) => ({
  title: trialTitle(step),
  content: [rulesCard(step), ...step.sliders.map(slider)],
  inView: ".slider",
});
