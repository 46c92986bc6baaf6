/** The study page. It draws the server's snapshots, and sends what the participant does. */

import { byId, h } from "../lib/dom.js";
import { Store } from "../lib/storage.js";
import * as common from "../screens/common.js";
import * as play from "../screens/play.js";
import * as rating from "../screens/rating.js";
import * as watch from "../screens/watch.js";
import { stepForm } from "./form.js";
import { Outbox } from "./outbox.js";
import { label, page, show, showExit } from "./page.js";
import { confirming } from "./parts.js";
import { request } from "./request.js";

/** @type {Record<string, object>} */
const KINDS = { rating, play, watch };
/** @type {Record<string, import("./form.js").Draw>} */
const SCREENS = { ...common, ...KINDS[page.kind] };

const outbox = new Outbox(page.api, page.participant, shutOut);
const notes = new Store(`${page.participant}:step`);
let version = -1;
let waitEnds = 0;
let onScreen = new AbortController();
/** @type {((step: any) => void)[]} */
let refreshers = [];

/** @typedef {{version: number, step: any, exit: any}} Snapshot */

/** @param {Snapshot} snapshot */
function draw(snapshot) {
  if (snapshot.version < version) return;
  const { step, exit } = snapshot;
  waitEnds = performance.now() + (step?.wait_ms ?? 0);
  if (snapshot.version === version) return refreshers.forEach((refresh) => refresh(step));
  version = snapshot.version;
  clearScreen();
  if (step) return drawStep(step);
  notes.clear();
  showExit(exit);
}

/**
 * A reply can arrive long after the server has started the next step's wait. The participant
 * has seen nothing of that step until now, so they get the whole wait.
 * @param {Snapshot} snapshot
 */
function drawReply(snapshot) {
  if (snapshot.step) notes.set(`${snapshot.step.number}:fullWait`, snapshot.step.full_wait_ms);
  draw(snapshot);
}

function clearScreen() {
  refreshers = [];
  onScreen.abort();
  onScreen = new AbortController();
  byId("progress").replaceChildren();
  byId("withdraw").replaceChildren();
}

/** @param {any} step */
function drawStep(step) {
  const { signal } = onScreen;
  const elapsed = startClock(step.number);
  /** @type {import("./form.js").Context["log"]} */
  const log = (path, event) => {
    outbox.log(path, { ...event, step: step.number, elapsed_ms: elapsed() });
  };
  const drafts = new Store(`${page.participant}:step:${step.number}:draft`);
  const screen = SCREENS[step.name](step, {
    log,
    drafts,
    signal,
    onRefresh: (refresh) => refreshers.push(refresh),
    send: (path, body) => outbox.send(path, body),
    reach: (wanted) => wanted > version && catchUp(),
  });
  const fullWait = notes.get(`${step.number}:fullWait`) ?? 0;
  const form = stepForm(screen, {
    signal,
    waitLeft: () => Math.max(waitEnds - performance.now(), fullWait - elapsed()),
    drafts,
    submit: (answer) =>
      outbox.send(`steps/${step.number}/`, { answer, response_ms: elapsed() }).then(drawReply),
  });
  watchAttention(log, signal);
  const progress = { value: step.number, max: step.count, "aria-label": label("page.progress") };
  byId("progress").append(h("progress", progress));
  const withdraw = () => outbox.send("withdraw/", {}).then(draw);
  byId("withdraw").append(...confirming("withdraw", withdraw, "quiet"));
  show(screen.title, form, screen.after ?? null);
}

/**
 * Milliseconds since this browser first showed the step, across reloads.
 * @param {number} number
 */
function startClock(number) {
  const firstShown = notes.get(`${number}:shown`) ?? Date.now();
  notes.set(`${number}:shown`, firstShown);
  const start = performance.now() - Math.max(0, Date.now() - firstShown);
  return () => Math.min(Math.round(performance.now() - start), 2 ** 31 - 1);
}

/**
 * @param {import("./form.js").Context["log"]} log
 * @param {AbortSignal} signal
 */
function watchAttention(log, signal) {
  // Leaving the page hides it too, and a reload must not look like a visit to another tab.
  let leaving = false;
  window.addEventListener("pagehide", () => (leaving = true), { signal });
  window.addEventListener("pageshow", () => (leaving = false), { signal });
  const changed = () => leaving || log("events/", { kind: document.visibilityState });
  document.addEventListener("visibilitychange", changed, { signal });
  const pasted = (/** @type {ClipboardEvent} */ { target, clipboardData }) => {
    if (!(target instanceof HTMLTextAreaElement || target instanceof HTMLInputElement)) return;
    const characters = clipboardData?.getData("text").length ?? 0;
    log("events/", { kind: "paste", field: target.name, characters });
  };
  document.addEventListener("paste", pasted, { signal });
}

/** @param {Error} refusal */
function shutOut(refusal) {
  version = Infinity;
  clearScreen();
  show(page.title, h("p", {}, refusal.message));
}

/** What is waiting goes first, so that the snapshot includes it. */
async function catchUp() {
  await outbox.flush();
  await request(page.api).then(draw, shutOut);
}

// Another tab or device may have moved on meanwhile.
document.addEventListener("visibilitychange", () => (document.hidden ? outbox.flush() : catchUp()));
catchUp();
