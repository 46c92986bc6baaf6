import { byId } from "../lib/dom.js";
import { label, language } from "./page.js";

const TIME_OUT_MS = 15_000;
const LONGEST_PAUSE_MS = 4000;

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
  for (let pause = 250; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
    const reply = await attempt(url, body);
    const answered = reply !== null && !alsoRetry.includes(reply.status);
    byId("offline").textContent = answered ? "" : label("page.offline");
    if (answered && reply.status >= 400) {
      throw new Refusal(reply.data.detail, reply.status, reply.data.fields);
    }
    if (answered) return reply.data;
    await new Promise((resolve) => setTimeout(resolve, pause * (0.5 + Math.random() / 2)));
  }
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
    const ours = response.ok || (response.status < 500 && typeof data.detail === "string");
    return ours ? { status: response.status, data } : null;
  } catch {
    return null;
  } finally {
    clearTimeout(timer);
  }
}
