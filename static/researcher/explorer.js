/** The explorer. Its whole state is in the address, so a link shows what you see. */

import { byId, withHtml } from "../lib/dom.js";
import { drawPosition } from "./explorer_board.js";
import { followRules, getJson } from "./rules_form.js";

const [rules, view] = ["rules", "view"].map((id) => /** @type {HTMLFormElement} */ (byId(id)));
const state = new URLSearchParams(location.search);
const problems = { rules: "", position: "" };
/** @type {any} */
let position = null;
let latest = 0;
let loading = false;

/** @param {Record<string, string>} changes */
function change(changes) {
  for (const [key, value] of Object.entries(changes)) {
    if (value) state.set(key, value);
    else state.delete(key);
  }
  history.replaceState(null, "", `?${state}`);
}

/** @param {Partial<typeof problems>} found */
function report(found) {
  Object.assign(problems, found);
  byId("problem").textContent = problems.rules || problems.position;
  byId("problem").hidden = !byId("problem").textContent;
}

/** @param {(number | string)[]} cells */
async function goTo(cells) {
  change({ moves: cells.join(",") });
  const asked = ++latest;
  loading = true;
  const reply = await getJson(`position/?${state}`);
  if (asked !== latest) return;
  loading = false;
  report({ position: reply.problem ?? "" });
  if (reply.problem) return;
  position = reply;
  change({ moves: position.cells.join(",") }); // with the agent's replies
  draw();
}

const moves = () => state.get("moves")?.split(",") ?? [];
const draw = () => drawPosition(position, state.get("show") ?? "", (cell) => loading || goTo([...position.cells, cell]));

/** Back to before the last move of the person's own. */
function undo() {
  if (loading) return;
  const agentsSeat = Number(state.get("against"));
  let count = (position?.cells.length ?? 0) - 1;
  while (count > 0 && position.seats[count] === agentsSeat) count--;
  goTo(position?.cells.slice(0, Math.max(count, 0)) ?? []);
}

const askAbout = followRules(
  rules,
  (query) => {
    query.set("agent", state.get("agent") ?? "");
    byId("facts").ariaBusy = "true";
    return `about/?${query}`;
  },
  ({ problem, field, controls, text, html }) => {
    for (const control of [...rules.elements, ...view.elements]) {
      control.setAttribute("aria-invalid", String(control.getAttribute("name") === field && Boolean(problem)));
    }
    report({ rules: problem ?? "" });
    byId("facts").ariaBusy = "false";
    if (problem) return;
    withHtml(byId("facts"), html);
    byId("text").textContent = text;
    const sameGame = !position || controls.code === state.get("game");
    change({ game: controls.code });
    goTo(sameGame ? moves() : []);
  },
);

view.addEventListener("change", ({ target }) => {
  const { name, value } = /** @type {HTMLInputElement} */ (target);
  change({ [name]: value.trim() });
  if (name === "agent") askAbout(true);
  else if (name === "against") goTo(moves());
  else if (position) draw();
});
byId("facts").addEventListener("click", async ({ target }) => {
  if (!(target instanceof HTMLButtonElement)) return;
  Object.assign(target, { disabled: true, textContent: "Solving…" });
  const body = new FormData(rules);
  body.set("game", state.get("game") ?? "");
  await getJson("prove/", { method: "POST", body });
  askAbout(true);
});
document.getElementById("add")?.addEventListener("submit", async (event) => {
  event.preventDefault();
  const body = new FormData(/** @type {HTMLFormElement} */ (event.target));
  for (const name of ["game", "moves"]) body.set(name, state.get(name) ?? "");
  const { done, problem } = await getJson("add/", { method: "POST", body });
  byId("added").textContent = done ?? problem;
});
byId("undo").addEventListener("click", undo);
byId("clear").addEventListener("click", () => goTo([]));
for (const form of [rules, view]) form.addEventListener("submit", (event) => event.preventDefault());
for (const name of ["agent", "against", "show"]) view[name].value = state.get(name) ?? "";
askAbout(true);
