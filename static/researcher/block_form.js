/** A block's page: new rows, and games that are drawn as soon as they are added. */

const form = /** @type {HTMLFormElement} */ (document.querySelector("form.block-form"));

/** @param {HTMLElement} rows The holder of a Django formset. */
function addRow(rows) {
  const template = /** @type {HTMLTemplateElement} */ (rows.querySelector("template"));
  const total = /** @type {HTMLInputElement} */ (form.elements.namedItem(`${rows.dataset.prefix}-TOTAL_FORMS`));
  template.insertAdjacentHTML("beforebegin", template.innerHTML.replaceAll("__prefix__", total.value));
  total.value = String(Number(total.value) + 1);
  const firstField = template.previousElementSibling?.querySelector("input[type=text], textarea");
  if (firstField instanceof HTMLElement) firstField.focus();
}

/**
 * Turn the codes in a picker's box into ticked boards. The server checks them when the form is saved.
 * @param {Element} picker
 */
function addGames(picker) {
  const box = /** @type {HTMLInputElement} */ (picker.querySelector("input[type=text]"));
  const chosen = /** @type {Element} */ (picker.querySelector(".chosen"));
  const codes = box.value.split(";").map((code) => code.trim());
  box.value = "";
  for (const code of codes.filter(Boolean)) {
    const known = [...chosen.querySelectorAll("input")].find((tick) => tick.value === code);
    if (known) known.checked = true;
    else chosen.append(tickedGame(box.name, code));
  }
  chosen.scrollTop = chosen.scrollHeight;
  box.focus();
}

/** @param {Element} picker */
function untickGames(picker) {
  for (const tick of picker.querySelectorAll("input")) {
    if (tick.checked) tick.click(); // as a click, so that the page knows of an unsaved edit
  }
}

/**
 * @param {string} name
 * @param {string} code
 */
function tickedGame(name, code) {
  const picture = document.createElement("img");
  picture.alt = "";
  picture.src = `${form.dataset.draw}?${new URLSearchParams({ code })}`;
  picture.addEventListener("error", () => picture.replaceWith("Not a game"));
  const tick = Object.assign(document.createElement("input"), { type: "checkbox", name, value: code, checked: true });
  const above = document.createElement("span");
  above.append(picture);
  const below = document.createElement("span");
  below.append(tick, ` ${code}`);
  const label = document.createElement("label");
  label.append(above, below);
  return label;
}

form.addEventListener("click", ({ target }) => {
  if (!(target instanceof Element)) return;
  const rows = target.closest(".rows");
  const picker = target.closest(".picker");
  if (target.matches("[data-add-row]") && rows instanceof HTMLElement) addRow(rows);
  if (target.matches("[data-add-games]") && picker) addGames(picker);
  if (target.matches("[data-untick-games]") && picker) untickGames(picker);
});

form.querySelector(".errorlist")?.scrollIntoView({ block: "center" });

// In a picker's box, Enter adds the games and does not save the form.
form.addEventListener("keydown", (event) => {
  const picker = event.target instanceof Element && event.target.matches("[list]") && event.target.closest(".picker");
  if (event.key !== "Enter" || !picker) return;
  event.preventDefault();
  addGames(picker);
});
