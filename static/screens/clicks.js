/** The clicks at a stop. The server keeps their log, so the browser keeps no draft. */

import { numbered } from "../board/replay.js";
import { h } from "../lib/dom.js";
import { clickField as boardOfClicks } from "../participant/click_field.js";
import { label } from "../participant/page.js";
import { pieceOfTurn, swatch } from "../participant/parts.js";

/**
 * @param {any} step
 * @param {import("../participant/form.js").Context} context
 * @returns {import("../participant/fields.js").Field}
 */
export function clickField(step, { log }) {
  const seat = step.seats[step.cells.length];
  const question = `${label(`suggest.seat${seat}`)} ${pieceOfTurn(step)}`.trim();
  const { restore, ...field } = boardOfClicks({
    key: "cells",
    position: step,
    name: question,
    count: step.clicks,
    marks: () => numbered(step, step.cells.length),
    onChange: (cell) => log("clicks/", { action: cell === null ? "reset" : "click", cell }),
  });
  restore(step.clicked);
  field.element.prepend(h("p", { class: "state" }, swatch(seat), question));
  return field;
}
