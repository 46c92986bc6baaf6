/** A board over which a fixed number of clicks is spread. */

import { piecesOf } from "../board/board.js";
import { numbered } from "../board/replay.js";
import { button, h } from "../lib/dom.js";
import { announce, label } from "../participant/page.js";
import { labelledBoard, swatch } from "../participant/parts.js";

/**
 * @param {any} step
 * @param {import("../participant/form.js").Context} context
 * @returns {import("../participant/fields.js").Field}
 */
export function clickField(step, { log }) {
  /** @type {number[]} */
  let clicked = step.clicked;
  const seat = step.seats[step.cells.length];
  const left = h("strong", { class: "left" });
  const board = labelledBoard(step, label(`suggest.seat${seat}`), (cell) => change(cell));
  const element = h(
    "section",
    { class: "match clicks" },
    h("p", { class: "state" }, swatch(seat), label(`suggest.seat${seat}`)),
    board.element,
    h("div", { class: "tools" }, left, button(label("suggest.reset"), () => change(null))),
    h("p", { class: "hint" }, label("suggest.help")),
  );

  function draw() {
    const marks = numbered(step, step.cells.length);
    marks.heat = [];
    for (const cell of new Set(clicked)) {
      const count = clicked.filter((clickedCell) => clickedCell === cell).length;
      marks.heat[cell] = 0.15 + (0.85 * count) / step.clicks;
      marks.texts?.set(cell, label("suggest.count", { count }));
    }
    board.draw(piecesOf(step), clicked.length < step.clicks ? "mark" : "", marks);
    left.textContent = label("suggest.left", { count: step.clicks - clicked.length });
  }

  /** @param {number | null} cell null resets */
  function change(cell) {
    if (cell === null && !clicked.length) return;
    clicked = cell === null ? [] : [...clicked, cell];
    log("clicks/", { action: cell === null ? "reset" : "click", cell });
    draw();
    announce(left.textContent ?? "");
    element.dispatchEvent(new Event("input"));
  }

  draw();
  return {
    key: "cells",
    element,
    value: () => (clicked.length === step.clicks ? clicked : null),
    missing: label("suggest.unfinished"),
  };
}
