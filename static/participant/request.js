import { backoff, sleep, WHILE_BUSY } from "../lib/backoff.js";
import { byId } from "../lib/dom.js";
import { label, language } from "./page.js";

const TIME_OUT_MS = 15_000;
const WHILE_OFFLINE = { first: 125, longest: 2000 };

let timesBusy = 0; // in a row

/** The server has understood a request and said no, so sending it again is pointless. */
export class Refusal extends Error {
  /**
   * @param {string} message
   * @param {number} status
   * @param {Record<string, string>} [fields] what is wrong with each field at fault, by its key
   */
  constructor(message, status, fields = {}) {
    super(message);
    this.status = status;
    this.fields = new Map(Object.entries(fields));
  }
}

/**
 * Send a request until the server answers it. Every endpoint is safe to repeat.
 * @param {string} url
 * @param {object} [body] makes it a POST
 * @param {number[]} [alsoRetry] refusals that pass with time
 * @returns {Promise<any>}
 */
export async function request(url, body, alsoRetry = [429]) {
  const notice = byId("offline");
  for (let failures = 1; ; failures++) {
    const reply = await attempt(url, body);
    if (reply !== null && !alsoRetry.includes(reply.status)) {
      notice.textContent = "";
      if (reply.status < 400) return reply.data;
      throw new Refusal(reply.data.detail, reply.status, reply.data.fields);
    }
    notice.textContent = timesBusy ? (notice.dataset.busy ?? "") : label("page.offline");
    await sleep(pauseWhileBusy() || backoff(failures, WHILE_OFFLINE));
  }
}

/** In milliseconds. It is 0 unless the server's last word was that it is busy. */
export function pauseWhileBusy() {
  return timesBusy && backoff(timesBusy, WHILE_BUSY);
}

/**
 * Null unless our server answered: a proxy's error page or a Wi-Fi login page does not count.
 * @param {string} url
 * @param {object} [body]
 */
export async function attempt(url, body) {
  const timeOut = new AbortController();
  const timer = setTimeout(() => timeOut.abort(), TIME_OUT_MS);
  try {
    const response = await fetch(url, {
      method: body ? "POST" : "GET",
      headers: { "Content-Type": "application/json", "Content-Language": language },
      body: body && JSON.stringify(body),
      signal: timeOut.signal,
    });
    const data = await response.json();
    timesBusy = data.busy ? timesBusy + 1 : 0;
    const ours = response.ok || (response.status < 500 && typeof data.detail === "string");
    return ours ? { status: response.status, data } : null;
  } catch {
    timesBusy = 0;
    return null;
  } finally {
    clearTimeout(timer);
  }
}
