/** Keeps a game's code and its separate controls in step. The server reads either. */

const CONTROLS = ["rows", "cols", "infinite", "misere", "k1", "k2"];
CONTROLS.push("directions1", "directions2", "two1", "two2");

/**
 * @param {HTMLFormElement} form
 * @param {(query: URLSearchParams) => string} urlFor
 * @param {(reply: any) => void} show gets only the reply to the latest change
 * @returns {(fromCode: boolean) => Promise<void>} asks again
 */
export function followRules(form, urlFor, show) {
  const field = (/** @type {string} */ name) => /** @type {HTMLInputElement} */ (form[name]);
  let latest = 0;

  /**
   * Until the controls show a typed code, changing one would bring back the game before it.
   * @param {boolean} held
   */
  function hold(held) {
    for (const name of CONTROLS) field(name).disabled = held;
  }

  /** @param {boolean} fromCode */
  async function ask(fromCode) {
    if (!fromCode) field("code").value = "";
    const asked = ++latest;
    await new Promise((resolve) => setTimeout(resolve, 120)); // more typing may follow
    if (asked !== latest) return;
    const query = new URLSearchParams(/** @type {any} */ (new FormData(form)));
    query.delete("csrfmiddlewaretoken");
    const reply = await getJson(urlFor(query));
    if (asked !== latest) return;
    hold(false);
    for (const [name, value] of Object.entries(reply.controls ?? {})) {
      if ((name === "code") === fromCode) continue; // leave alone what is being typed
      if (field(name).type === "checkbox") field(name).checked = value;
      else field(name).value = value;
    }
    show(reply);
  }

  form.addEventListener("input", ({ target }) => {
    if (target === field("code")) hold(true);
    if (target !== field("category")) ask(target === field("code"));
  });
  return ask;
}

/**
 * A failure comes back as a `problem`, like the server's own refusals.
 * @param {string} url
 * @param {RequestInit} [options]
 */
export async function getJson(url, options) {
  try {
    return await (await fetch(url, options)).json();
  } catch {
    return { problem: "The server does not answer, or you are logged out. Please reload." };
  }
}
