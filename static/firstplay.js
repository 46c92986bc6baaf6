/** What the screens of a task in another package are written with. See docs/tasks.md. */
export { piecesOf } from "./board/board.js";
export { h } from "./lib/dom.js";
export { boardField } from "./participant/board_field.js";
export { clickField } from "./participant/click_field.js";
export { radios, textField } from "./participant/fields.js";
export { label, prose } from "./participant/page.js";
export { labelledBoard, pieceOfTurn, rulesCard, swatch } from "./participant/parts.js";
export { slider } from "./participant/slider.js";
export { Scratchpad } from "./screens/scratchpad.js";
