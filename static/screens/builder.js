/** Controls from which a participant builds a game. */

import { BlockPicker } from "../board/block_picker.js";
import { h } from "../lib/dom.js";
import { formatNumber, label } from "../participant/page.js";
import { describeCell } from "../participant/parts.js";

/** @typedef {{name: string, options: (string | number)[], first: string | number}} Choice */

/**
 * @param {Choice} choice
 * @param {string | number} [seat]
 */
function select({ name, options, first }, seat = "") {
  const wordsFor = (/** @type {string | number} */ option) =>
    typeof option === "number" ? formatNumber(option) : label(`build.${name}.${option || "usual"}`);
  const items = options.map((option) => h("option", { value: option, selected: option === first }, wordsFor(option)));
  return h("label", {}, label(`build.${name}`), h("select", { name: name + seat }, ...items));
}

/** @param {string} name */
const tick = (name) => h("label", { class: "choice" }, h("input", { type: "checkbox", name }), label(`build.${name}`));

export class Builder {
  /**
   * @param {{size: Choice[], switches: string[], of_a_player: Choice[]}} controls
   * @param {() => void} onChange
   */
  constructor({ size, switches, of_a_player }, onChange) {
    this.ofAPlayer = of_a_player.map(({ name }) => name);
    this.players = [1, 2].map((seat) =>
      h("fieldset", { class: "choices" }, h("legend"), ...of_a_player.map((choice) => select(choice, seat))),
    );
    this.picker = new BlockPicker({
      name: label("build.blocked"),
      describe: describeCell,
      onChange: () => this.element.dispatchEvent(new Event("input")),
    });
    this.blocking = h(
      "details",
      {},
      h("summary", {}, label("build.blocked")),
      h("p", { class: "hint" }, label("build.blocked_help")),
      this.picker.element,
    );
    this.element = h(
      "div",
      { class: "field builder" },
      h("div", { class: "choices" }, ...size.map((choice) => select(choice))),
      this.players[0],
      tick("differs"),
      this.players[1],
      ...switches.map(tick),
      this.blocking,
    );
    this.element.addEventListener("input", () => {
      this.#arrange();
      onChange();
    });
    this.#arrange();
  }

  /** @returns {HTMLInputElement[]} and the selects, which are read alike */
  get #inputs() {
    return [...this.element.querySelectorAll(/** @type {"input"} */ ("[name]"))];
  }

  /** @param {string} name */
  #input(name) {
    return /** @type {HTMLInputElement} */ (this.#inputs.find((input) => input.name === name));
  }

  /** As a form would send them. */
  get values() {
    const valueOf = (/** @type {HTMLInputElement} */ input) => (input.type !== "checkbox" || input.checked ? input.value : "");
    const values = Object.fromEntries(this.#inputs.map((input) => [input.name, valueOf(input)]));
    return { ...values, blocked: this.picker.cells.join(" ") };
  }

  /** @param {Record<string, string>} values */
  set values(values) {
    for (const input of this.#inputs) {
      if (input.type === "checkbox") input.checked = Boolean(values[input.name]);
      else input.value = values[input.name];
    }
    this.#arrange();
    this.picker.cells = values.blocked.match(/\d+/g)?.map(Number) ?? [];
    this.blocking.open ||= Boolean(values.blocked);
  }

  #arrange() {
    const differs = this.#input("differs").checked;
    const [first, second] = this.players;
    first.children[0].textContent = label(differs ? "build.seat1" : "build.both");
    second.children[0].textContent = label("build.seat2");
    second.hidden = !differs;
    for (const name of differs ? [] : this.ofAPlayer) this.#input(`${name}2`).value = this.#input(`${name}1`).value;
    this.picker.resize(Number(this.#input("rows").value), Number(this.#input("cols").value));
  }
}
