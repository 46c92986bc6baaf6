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
  if (snapshot.version === version) return refreshers.forEach((refresh) => refresh(step));
  version = snapshot.version;
  clearScreen();
  enterBlock(step?.block ?? null);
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
  const form = stepForm(screen, {
    signal,
    waitLeft: () => Math.max(waitEnds - performance.now(), fullWait - (elapsed() ?? fullWait)),
    drafts,
    submit: (answer) =>
      outbox.send(`steps/${step.number}/`, { answer, response_ms: elapsed() }).then(drawReply),
  });
  const progress = { value: step.progress, max: 1, "aria-label": label("page.progress") };
  byId("progress").append(h("progress", progress));
  byId("withdraw").append(...confirming("withdraw", withdraw, { look: "quiet" }));
  show(screen.title, form, screen.after ?? null);
  const showsGame = Boolean(step.trial && form.querySelector(".board"));
  document.body.classList.toggle("board-beside", showsGame);
  if (screen.inView) form.querySelector(screen.inView)?.scrollIntoView({ block: "nearest" });
  noteEvents((event) => log("events/", event), signal);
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
