// Points from a formula. The server reads it at each key, and answers with a picture or with the mistake.
import { byId } from "../lib/dialogs.js";
import { root } from "../lib/identity.js";
import { ask } from "../lib/network.js";
import { attempt, cancel, load, show } from "./dialog.js";

const form = /** @type {HTMLFormElement} */ (byId("table-formula"));
const text = /** @type {HTMLInputElement} */ (byId("formula-text"));

/** @param {AbortSignal} signal */
async function preview(signal) {
  const json = Object.fromEntries(new FormData(form));
  const { html, data } = JSON.parse(await ask(`${root}/files/formula`, { method: "POST", json, signal }));
  byId("formula-outcome").innerHTML = html;
  text.ariaInvalid = String(!data);
  return data;
}

const redraw = () => attempt("Working it out…", preview);

/** A run that came from a formula brings it along, to be changed. */
export function showFormula() {
  cancel();
  const present = /** @type {HTMLElement | null} */ (document.querySelector("[data-formula]"));
  for (const box of form.querySelectorAll("input")) box.value = present?.dataset[box.name] ?? box.value;
  show("formula");
  redraw();
}

form.addEventListener("input", redraw);
form.addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLButtonElement && target.value)) return;
  text.value = target.value;
  redraw();
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  attempt("Making the points…", async (signal) => {
    const data = await preview(signal);
    if (data) await load({ do: "configure", changes: { data } });
    else text.focus();
  });
});
document.addEventListener("click", ({ target }) => {
  if (!(target instanceof Element && target.closest("[data-formula]"))) return;
  showFormula();
  text.focus();
});
