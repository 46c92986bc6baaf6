/**
 * Make an element. Children that are strings stay text.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | null>} [attributes]
 * @param {(Node | string | null | false)[]} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && value !== null) {
      element.setAttribute(name, value === true ? "" : String(value));
    }
  }
  element.append(...children.filter((child) => child !== null && child !== false));
  return element;
}

/**
 * Fill an element with HTML that the server has sanitised.
 * @template {HTMLElement} Element
 * @param {Element} element
 * @param {string} html
 */
export function withHtml(element, html) {
  element.innerHTML = html;
  return element;
}

/**
 * @param {string} text
 * @param {() => void} action
 * @param {string} [look]
 */
export function button(text, action, look = "secondary") {
  const element = h("button", { type: "button", class: look }, text);
  element.addEventListener("click", action);
  return element;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}
