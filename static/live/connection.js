/** The line to the server in live play: a socket where there can be one, else HTTP. */

import { backoff } from "../lib/backoff.js";
import { page } from "../participant/page.js";
import { attempt, pauseWhileBusy, Refusal, request } from "../participant/request.js";

const PATH = "live/";
const PING_EVERY_MS = 5000;
const ANSWER_WITHIN_MS = 4000;
const SLOW_POLL_MS = ANSWER_WITHIN_MS / 2;
const HIDDEN_POLL_MS = 4000;
const SOCKET_PAUSES = { first: 250, longest: 15_000 };
// Short, as a move's clock starts again 5 s after the server is back.
const POLL_PAUSES = { first: 500, longest: 1500 };

/** Fires "change" whenever `status`, `match` or `reconnecting` may have changed, and each second. */
export class Connection extends EventTarget {
  /** @type {any} */
  status = null;
  /** @type {any} the last match that has begun */
  match = null;
  matchAt = 0;
  statusAt = 0;
  reconnecting = false;
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {Map<number, (reply: any) => void>} */
  #awaited = new Map();
  #ticker = new Worker(new URL("ticker.js", import.meta.url));
  #sent = 0;
  #posting = 0;
  #pingedAt = performance.now();
  #polledAt = performance.now();
  #polling = false;
  #pollAt = 0;
  #failedPolls = 0;
  #failedSockets = 0;
  #connectAt = 0;

  /** @param {import("../participant/form.js").Context} context */
  constructor({ send, reach }) {
    super();
    this.post = send;
    this.reach = reach;
    this.#ticker.onmessage = () => this.#tick();
    this.#ticker.onerror = () => setInterval(() => this.#tick(), 1000);
    this.#connect();
  }

  /**
   * Every action is safe to repeat, so one that the socket does not answer goes by the outbox.
   * Those that follow it go there too, which keeps them in order.
   * @param {object} action
   */
  async act(action) {
    const reply = this.#isOpen && !this.#posting ? await this.#ask(action) : null;
    if (reply?.refusal) throw new Refusal(reply.refusal.detail, reply.refusal.status);
    if (reply) return;
    this.#posting += 1;
    try {
      this.take(await this.post(PATH, action));
    } finally {
      this.#posting -= 1;
    }
  }

  /** Ask the server how things stand. */
  async refresh() {
    this.take(await request(page.api + PATH));
  }

  /**
   * Keep whatever is not older than what we have: the same version brings fresher times.
   * @param {{status?: any, match?: any}} snapshot
   */
  take({ status, match }) {
    const had = this.match;
    if (match && (!had || match.id > had.id || (match.id === had.id && match.version >= had.version))) {
      this.match = match;
      this.matchAt = performance.now();
    }
    if (status && status.version >= (this.status?.version ?? 0)) {
      this.status = status;
      this.statusAt = performance.now();
      this.reach(status.page_version);
      if (status.over) this.end();
    }
    this.dispatchEvent(new Event("change"));
  }

  get #isOpen() {
    return this.#socket?.readyState === WebSocket.OPEN;
  }

  #tick() {
    if (this.#connectAt === Infinity) return;
    const now = performance.now();
    if (!this.#socket && now >= this.#connectAt) this.#connect();
    if (this.#isOpen && now - this.#pingedAt > PING_EVERY_MS) this.#ping();
    if (!this.#isOpen && (!document.hidden || now - this.#polledAt >= HIDDEN_POLL_MS)) this.#poll();
    this.dispatchEvent(new Event("change"));
  }

  /** It tests the socket, and its versions let the server make up for a push that was lost. */
  #ping() {
    this.#pingedAt = performance.now();
    const versions = {
      status: this.status?.version ?? -1,
      match_id: this.match?.id ?? 0,
      match: this.match?.version ?? 0,
    };
    this.#ask({ type: "ping", versions });
  }

  #connect() {
    const url = new URL(page.api + PATH, location.href);
    url.protocol = url.protocol.replace("http", "ws");
    try {
      this.#socket = new WebSocket(url);
    } catch {
      return this.#putOffConnecting(); // the browser forbids it
    }
    this.#socket.onclose = () => this.#drop();
    this.#socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      this.reconnecting = false;
      if ("id" in message) this.#awaited.get(message.id)?.(message);
      else this.take(message);
    };
  }

  #putOffConnecting() {
    this.#failedSockets += 1;
    this.#connectAt = performance.now() + backoff(this.#failedSockets, SOCKET_PAUSES);
  }

  /**
   * The socket's reply, or null if there is none.
   * @param {object} message
   * @returns {Promise<any>}
   */
  async #ask(message) {
    const id = ++this.#sent;
    const timer = setTimeout(() => this.#drop(), ANSWER_WITHIN_MS);
    const reply = await new Promise((resolve) => {
      this.#awaited.set(id, resolve);
      this.#socket?.send(JSON.stringify({ ...message, id }));
    });
    clearTimeout(timer);
    this.#awaited.delete(id);
    // A busy server may still open a socket, so only a reply in time shows that it keeps up.
    if (reply) this.#failedSockets = 0;
    return reply;
  }

  #drop() {
    if (this.#socket) {
      this.#socket.onclose = this.#socket.onmessage = null;
      this.#socket.close();
    }
    this.#socket = null;
    this.#awaited.forEach((resolve) => resolve(null));
    if (this.#connectAt === Infinity) return;
    this.#putOffConnecting();
    this.#poll();
  }

  async #poll() {
    if (this.#polling || performance.now() < this.#pollAt) return;
    this.#polling = true;
    this.#polledAt = performance.now();
    const slow = setTimeout(() => (this.reconnecting = !this.#isOpen), SLOW_POLL_MS);
    const reply = await attempt(page.api + PATH);
    clearTimeout(slow);
    this.#polling = false;
    const keepsUp = reply?.status === 200 && performance.now() - this.#polledAt < SLOW_POLL_MS;
    this.#failedPolls = keepsUp ? 0 : this.#failedPolls + 1;
    if (!keepsUp) {
      this.#pollAt = performance.now() + (pauseWhileBusy() || backoff(this.#failedPolls, POLL_PAUSES));
    }
    this.reconnecting = !reply && !this.#isOpen;
    if (reply?.status === 404) {
      this.end();
      this.reach(Infinity); // another tab has taken over, and the page is to say so
    }
    this.take(reply?.status === 200 ? reply.data : {});
  }

  /** Stop for good. */
  end() {
    this.#connectAt = Infinity;
    this.reconnecting = false;
    this.#ticker.terminate();
    this.#drop();
  }
}
