import { randomKey, Store } from "../lib/storage.js";
import { Refusal, request } from "./request.js";

const BATCH_SIZE = 50;
const BATCH_DELAY_MS = 2000;

/**
 * @typedef {object} Letter
 * @property {string} key
 * @property {number} order
 * @property {string} path
 * @property {object} body
 * @property {boolean} batched
 * @property {(reply: any) => void} [resolve]
 * @property {(refusal: unknown) => void} [reject]
 */

/** Sends a participant's writes in order. Each is kept on disk until the server has it. */
export class Outbox {
  /** @type {Promise<void> | null} */
  #sending = null;
  /** @type {number | undefined} */
  #timer;

  /**
   * @param {string} api
   * @param {string} participant
   * @param {(refusal: Refusal) => void} onShutOut the link has stopped working
   */
  constructor(api, participant, onShutOut) {
    this.api = api;
    this.onShutOut = onShutOut;
    // A key for each letter, so that two tabs cannot overwrite each other's.
    this.store = new Store(`${participant}:outbox`);
    /** @type {Letter[]} */
    this.letters = this.store
      .keys()
      .map((key) => this.store.get(key))
      .filter(Boolean)
      .sort((a, b) => a.order - b.order);
  }

  /**
   * Queue an event, to go out soon with others like it.
   * @param {string} path
   * @param {object} event
   */
  log(path, event) {
    const key = randomKey();
    this.#add({ key, path, body: { ...event, key }, batched: true });
    this.#timer ??= setTimeout(() => this.flush(), BATCH_DELAY_MS);
  }

  /**
   * Send now, after all that is waiting, and return the server's reply.
   * @param {string} path
   * @param {object} body
   * @returns {Promise<any>}
   */
  send(path, body) {
    return new Promise((resolve, reject) => {
      this.#add({ key: randomKey(), path, body, batched: false, resolve, reject });
      this.flush();
    });
  }

  /** Resolves when nothing is left to send. */
  async flush() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.letters.length) this.#sending ??= this.#drain();
    await this.#sending;
  }

  /** @param {Omit<Letter, "order">} unordered */
  #add(unordered) {
    const order = Math.max(Date.now(), (this.letters.at(-1)?.order ?? 0) + 1);
    const letter = { ...unordered, order };
    this.letters.push(letter);
    this.store.set(letter.key, letter);
  }

  async #drain() {
    try {
      while (this.letters.length) {
        const [first] = this.letters;
        const batch = first.batched ? this.#nextBatch() : [first];
        const body = first.batched ? { events: batch.map((letter) => letter.body) } : first.body;
        try {
          const reply = await request(this.api + first.path, body);
          first.resolve?.(reply);
        } catch (refusal) {
          // The letters stay, for the tab that has taken over to send.
          if (refusal instanceof Refusal && refusal.status === 404) return this.onShutOut(refusal);
          (first.reject ?? console.error)(refusal);
        }
        this.letters.splice(0, batch.length).forEach((letter) => this.store.remove(letter.key));
      }
    } finally {
      // Before the last reply's reader runs, or a letter that it adds would wait for the next flush.
      this.#sending = null;
    }
  }

  #nextBatch() {
    const others = this.letters.findIndex((letter) => letter.path !== this.letters[0].path);
    return this.letters.slice(0, Math.min(BATCH_SIZE, others < 0 ? Infinity : others));
  }
}
