/** The entry page: consent, coming back, a pause, or being turned away. */

import { button, h } from "../lib/dom.js";
import { randomKey, Store } from "../lib/storage.js";
import { checkbox, keepDraft } from "./fields.js";
import { label, language, page, prose, show, showExit } from "./page.js";
import { attempt, request } from "./request.js";

const MOST_REMEMBERED = 20;

// The key names this visit. If a reply is lost, the same key finds the same participant.
const visit = new Store(location.pathname + location.search, "sessionStorage");
const key = visit.get("key") ?? randomKey();
// The tokens of those who have started in this browser, which prove it when they come back.
const browser = new Store(location.pathname);
/** @returns {string[]} */
const tokens = () => browser.get("tokens") ?? [];

const problem = h("p", { class: "error", role: "alert" });
const controls = h("fieldset");

/**
 * @param {string} action
 * @param {object} [body]
 */
async function enter(action, body) {
  visit.set("key", key);
  controls.disabled = true;
  // Until a token arrives, the key is the proof: the tab may be closed before the reply.
  if (action === "join" || (action === "return" && !page.open_link)) remember(key);
  try {
    const url = `${page.api}${action}/${location.search}`;
    const reply = await request(url, { key, tokens: tokens(), ...body }, []);
    forget(key);
    if (reply.path) goIn(reply.path);
    else if (reply.paused) showPause(reply.paused);
    else showExit(reply.exit);
  } catch (refusal) {
    forget(key);
    problem.textContent = /** @type {Error} */ (refusal).message;
    controls.disabled = false;
  }
}

/** @param {string} token */
function remember(token) {
  forget(token);
  if (!page.preview) browser.set("tokens", [...tokens(), token].slice(-MOST_REMEMBERED));
}

/** @param {string} token */
function forget(token) {
  browser.set("tokens", tokens().filter((other) => other !== token));
}

/** @param {string} path `/p/TOKEN/` */
function goIn(path) {
  remember(path.split("/")[2]);
  visit.clear();
  // Replacing keeps the back button from leading to a second consent.
  // The language is for the day when this token has been replaced, and leads to no study.
  location.replace(language === "en" ? path : `${path}?language=${language}`);
}

/**
 * @param {string} title
 * @param {Node} text
 * @param {Node[]} fields
 * @param {Node[]} buttons
 */
function ask(title, text, fields, buttons) {
  problem.textContent = "";
  controls.disabled = false;
  controls.replaceChildren(...fields, problem, h("div", { class: "actions" }, ...buttons));
  show(title, text, controls);
}

function askConsent() {
  const boxes = ["adult", "read", "agree"].map((name) => checkbox(name, label(`consent.${name}`)));
  for (const box of boxes) keepDraft(box, visit);
  const accept = () => {
    const ticks = Object.fromEntries(boxes.map((box) => [box.key, box.value()]));
    const all = Object.values(ticks).every(Boolean);
    problem.textContent = all ? "" : label("consent.missing");
    if (all) enter("join", { ...ticks, digest: page.digest });
  };
  const fields = boxes.map((box) => box.element);
  ask(page.title, prose(page.consent), fields, [
    button(label("consent.accept"), accept, "primary"),
    button(label("consent.decline"), () => enter("decline")),
  ]);
}

/**
 * @param {string} text a label's key
 * @param {Node[]} otherButtons
 */
function welcomeBack(text, ...otherButtons) {
  const goOn = button(label("return.button"), () => enter("return"), "primary");
  ask(label("return.title"), h("p", {}, label(text)), [], [goOn, ...otherButtons]);
}

/** @param {Parameters<typeof showExit>[0]} exit for somebody who will not wait */
function showPause(exit) {
  ask(label("pause.title"), h("p", {}, label("pause.text")), [], [
    button(label("pause.again"), () => location.reload(), "primary"),
    button(label("pause.leave"), () => showExit(exit)),
  ]);
}

function greetNewcomer() {
  if (page.consent !== undefined) return askConsent();
  if (page.paused) showPause(page.paused);
  else showExit(page.exit);
  visit.set("key", key);
  attempt(`${page.api}turned-away/${location.search}`, { key });
}

if (page.returning) welcomeBack("return.text");
else if (page.open_link && tokens().length) {
  welcomeBack("return.open", button(label("return.other"), greetNewcomer));
} else greetNewcomer();
