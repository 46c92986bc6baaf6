/** JSON values that outlive a reload. Where the browser forbids storage, nothing is kept. */
export class Store {
  /**
   * @param {string} name keeps apart the participants who share a browser
   * @param {"localStorage" | "sessionStorage"} [area]
   */
  constructor(name, area = "localStorage") {
    this.prefix = `firstplay:${name}:`;
    this.area = area;
  }

  /** @param {string} key */
  get(key) {
    return this.#attempt((area) => JSON.parse(area.getItem(this.prefix + key) ?? "null"));
  }

  /**
   * @param {string} key
   * @param {unknown} value
   */
  set(key, value) {
    this.#attempt((area) => area.setItem(this.prefix + key, JSON.stringify(value)));
  }

  /** @param {string} key */
  remove(key) {
    this.#attempt((area) => area.removeItem(this.prefix + key));
  }

  /** @returns {string[]} */
  keys() {
    const all = this.#attempt(Object.keys) ?? [];
    return all
      .filter((key) => key.startsWith(this.prefix))
      .map((key) => key.slice(this.prefix.length));
  }

  clear() {
    this.keys().forEach((key) => this.remove(key));
  }

  /**
   * @template Result
   * @param {(area: Storage) => Result} use
   */
  #attempt(use) {
    try {
      return use(window[this.area]);
    } catch {
      return null;
    }
  }
}

/** An unguessable key. Unlike `crypto.randomUUID`, this also works over plain HTTP. */
export function randomKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
