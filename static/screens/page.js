/** The screen of a page block. */
import { prose } from "../participant/page.js";

/** @type {import("../participant/form.js").Draw} */
export const page = (step) => ({ title: step.title, content: [prose(step.html)] });
