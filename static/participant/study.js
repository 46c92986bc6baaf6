/** The study page. It draws the server's snapshots, and sends what the participant does. */

import { byId, h } from "../lib/dom.js";
import { stopwatch } from "../lib/stopwatch.js";
import { Store } from "../lib/storage.js";
import { noteEvents } from "./events.js";
import { stepForm } from "./form.js";
import { Outbox } from "./outbox.js";
import { label, page, prose, show, showExit, useLabels } from "./page.js";
import { confirming } from "./parts.js";
import { request } from "./request.js";

/** @type {Record<string, Record<string, import("./form.js").Draw>>} by block id and step name */
const screens = {};

const outbox = new Outbox(page.api, page.participant, shutOut);
const notes = new Store(`${page.participant}:step`);
let version = -1;
let waitEnds = 0;
/** When, by the server's clock, the step's time ends; and when its allowance for the network does. */
let limitEnds = { due: Infinity, allowed: Infinity };
let onScreen = new AbortController();
let inBlock = new AbortController();
/** @type {number | null} */
let blockId = null;
/** @type {((step: any) => void)[]} */
let refreshers = [];

/** @typedef {{version: number, step: any, exit: any}} Snapshot */

/** @param {Snapshot} snapshot */
function draw(snapshot) {
  if (snapshot.version < version) return;
  const { step, exit } = snapshot;
  waitEnds = performance.now() + (step?.wait_ms ?? 0);
  setLimit(step?.clock, snapshot.version === version);
  if (snapshot.version === version) return refreshers.forEach((refresh) => refresh(step));
  version = snapshot.version;
  clearScreen();
  enterBlock(step?.block ?? null);
  if (step?.labels) useLabels(step.labels);
  if (step) return drawStep(step);
  notes.clear();
  showExit(exit);
}

/**
 * A step that stays on the screen never gains time, though the server's clock stops in an outage.
 * @param {{left_ms: number, allowed_ms: number} | null | undefined} clock
 * @param {boolean} isOnScreen
 */
function setLimit(clock, isOnScreen) {
  if (!isOnScreen) limitEnds = { due: Infinity, allowed: Infinity };
  if (!clock) return;
  limitEnds = {
    due: Math.min(limitEnds.due, performance.now() + clock.left_ms),
    allowed: Math.min(limitEnds.allowed, performance.now() + clock.allowed_ms),
  };
}

/**
 * @param {number} unseen how much of the limit this browser has yet to show, in milliseconds
 */
function timeLeft(unseen) {
  const now = performance.now();
  return Math.max(limitEnds.due - now, Math.min(unseen, limitEnds.allowed - now));
}

/**
 * A reply can arrive long after the server has started the next step's wait. The participant
 * has seen nothing of that step until now, so they get the whole wait, and the whole limit as far
 * as the allowance goes.
 * @param {Snapshot} snapshot
 */
function drawReply(snapshot) {
  const { step } = snapshot;
  if (step) notes.set(`${step.number}:fullWait`, step.full_wait_ms);
  if (step?.clock) notes.set(`${step.number}:fullLimit`, step.clock.full_ms);
  draw(snapshot);
}

/** @param {number | null} id the debrief and the exit have none */
function enterBlock(id) {
  if (id === blockId) return;
  blockId = id;
  inBlock.abort();
  inBlock = new AbortController();
  useLabels(id === null ? {} : page.blocks[id].labels);
}

/** @type {import("./form.js").Draw} */
function debrief({ html }) {
  return { title: label("debrief.title"), content: [prose(html)], button: label("debrief.finish") };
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
  const elapsed = stopwatch(notes, `${step.number}:shown`);
  /** @type {import("./form.js").Context["log"]} */
  const log = (path, event) => {
    outbox.log(path, { ...event, step: step.number, elapsed_ms: elapsed() });
  };
  const drafts = new Store(`${page.participant}:step:${step.number}:draft`);
  const drawScreen = step.block === null ? debrief : screens[step.block][step.name];
  if (!drawScreen) throw new Error(`${page.blocks[step.block].script} exports no “${step.name}”.`);
  const screen = drawScreen(step, {
    log,
    drafts,
    signal,
    blockSignal: inBlock.signal,
    onRefresh: (refresh) => refreshers.push(refresh),
    send: (path, body) => outbox.send(path, body),
    reach: (wanted) => wanted > version && catchUp(),
  });
  const fullWait = notes.get(`${step.number}:fullWait`) ?? 0;
  const fullLimit = notes.get(`${step.number}:fullLimit`) ?? 0;
  const frame = stepForm(screen, {
    signal,
    waitLeft: () => Math.max(waitEnds - performance.now(), fullWait - (elapsed() ?? fullWait)),
    timeLeft: step.clock && (() => timeLeft(fullLimit - (elapsed() ?? fullLimit))),
    drafts,
    submit: (answer, timedOut) => submit(step, answer, elapsed(), timedOut),
  });
  const progress = { value: step.progress, max: 1, "aria-label": label("page.progress") };
  byId("progress").append(h("progress", progress));
  byId("withdraw").append(...confirming("withdraw", withdraw, { look: "quiet" }));
  show(screen.title, frame);
  const showsGame = Boolean(step.trial && frame.querySelector(".board"));
  document.body.classList.toggle("board-beside", showsGame);
  if (screen.inView) frame.querySelector(screen.inView)?.scrollIntoView({ block: "nearest" });
  noteEvents((event) => log("events/", event), signal);
}

/**
 * @param {any} step
 * @param {object} answer
 * @param {number | null} elapsed
 * @param {boolean} timedOut the step then left the screen at its limit, however late this is sent
 */
async function submit(step, answer, elapsed, timedOut) {
  const shown = timedOut && elapsed !== null ? Math.min(elapsed, step.clock.full_ms) : elapsed;
  const body = { answer, response_ms: shown, timed_out: timedOut };
  drawReply(await outbox.send(`steps/${step.number}/`, body));
}

async function withdraw() {
  byId("main").querySelector("fieldset")?.setAttribute("disabled", "");
  byId("withdraw").replaceChildren();
  draw(await outbox.send("withdraw/", {}));
}

/** @param {Error} refusal */
function shutOut(refusal) {
  version = Infinity;
  clearScreen();
  enterBlock(null);
  show(page.title, h("p", {}, refusal.message));
}

/** What is waiting goes first, so that the snapshot includes it. */
async function catchUp() {
  await outbox.flush();
  await request(page.api).then(draw, shutOut);
}

/** All at the start, so that a bad connection cannot leave a later block without its screens. */
async function start() {
  const loading = Object.entries(page.blocks).map(async ([id, { script }]) => {
    screens[id] = await import(script);
  });
  await Promise.all(loading);
  // Another tab or device may have moved on meanwhile.
  document.addEventListener("visibilitychange", () => (document.hidden ? outbox.flush() : catchUp()));
  await catchUp();
}

start();
