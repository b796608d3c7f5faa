// Points from a formula. The server reads it at each key, and answers with a picture or with the mistake.
import { byId } from "../lib/dialogs.js";
import { at } from "../lib/exchanges.js";
import { refresh } from "../lib/htmx.js";

/** @param {import("./dialog.js").DataDialog} dialog */
export function startFormula(dialog) {
  const [form, text] = [byId("table-formula"), /** @type {HTMLInputElement} */ (byId("formula-text"))];

  /** A run that came from a formula brings it along, to be changed. */
  function show() {
    const present = /** @type {HTMLElement | null} */ (document.querySelector("[data-formula]"));
    for (const box of form.querySelectorAll("input")) box.value = present?.dataset[box.name] ?? box.value;
    dialog.show("formula");
    refresh(form);
  }

  at(form, "after:swap", ({ sourceEvent }) => {
    text.ariaInvalid = String(!form.querySelector("[data-loads]"));
    if (sourceEvent?.type === "submit" && !dialog.loadFrom(form)) text.focus();
  });
  form.addEventListener("click", ({ target }) => {
    if (!(target instanceof HTMLButtonElement && target.value)) return;
    text.value = target.value;
    refresh(form);
  });
  byId("table-ways").querySelector("[value=formula]")?.addEventListener("change", show);
  document.addEventListener("click", ({ target }) => {
    if (!(target instanceof Element && target.closest("[data-formula]"))) return;
    show();
    text.focus();
  });
}
