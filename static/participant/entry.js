/** The entry page: consent, coming back, or being turned away. */

import { button, h } from "../lib/dom.js";
import { randomKey, Store } from "../lib/storage.js";
import { checkbox } from "./fields.js";
import { label, page, prose, show, showExit } from "./page.js";
import { attempt, request } from "./request.js";

// If a reply is lost, the same key finds the same participant. It belongs to this tab and link.
const store = new Store(location.pathname + location.search, "sessionStorage");
const key = store.get("key") ?? randomKey();
const problem = h("p", { class: "error", role: "alert" });
const controls = h("fieldset");

/**
 * @param {string} action
 * @param {object} [body]
 */
async function enter(action, body) {
  store.set("key", key);
  controls.disabled = true;
  try {
    const reply = await request(`${page.api}${action}/${location.search}`, { key, ...body }, []);
    store.clear();
    // Replacing keeps the back button from leading to a second consent.
    if (reply.path) location.replace(reply.path);
    else showExit(reply.exit);
  } catch (refusal) {
    problem.textContent = /** @type {Error} */ (refusal).message;
    controls.disabled = false;
  }
}

function askConsent() {
  const boxes = ["adult", "read", "agree"].map((name) => checkbox(name, label(`consent.${name}`)));
  const accept = () => {
    const ticks = Object.fromEntries(boxes.map((box) => [box.key, box.value()]));
    const all = Object.values(ticks).every(Boolean);
    problem.textContent = all ? "" : label("consent.missing");
    if (all) enter("join", { ...ticks, digest: page.digest });
  };
  const actions = h(
    "div",
    { class: "actions" },
    button(label("consent.accept"), accept, "primary"),
    button(label("consent.decline"), () => enter("decline")),
  );
  controls.append(...boxes.map((box) => box.element), problem, actions);
  show(page.title, prose(page.consent), controls);
}

function welcomeBack() {
  controls.append(problem, button(label("return.button"), () => enter("return"), "primary"));
  show(label("return.title"), h("p", {}, label("return.text")), controls);
}

function turnAway() {
  showExit(page.exit);
  store.set("key", key);
  attempt(`${page.api}turned-away/${location.search}`, { key });
}

if (page.exit) turnAway();
else if (page.returning) welcomeBack();
else askConsent();
