// A class list's box: reading a file into it, and keeping what the lecturer says of its columns and rows.
// The lecturer's page draws its box again and again, so everything here listens on the document.
import { byId } from "../lib/dialogs.js";
import { htmx, refresh } from "../lib/htmx.js";
import { root } from "../lib/identity.js";
import { once, refusalIn } from "../lib/network.js";

/** @typedef {{names: string, roster_choices: string}} List */

const field = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (byId(id));

/** @param {string} words */
const note = (words) => Object.assign(byId("roster-note"), { textContent: words, hidden: !words });

/** @param {List} list */
function take({ names, roster_choices }) {
  field("roster-text").value = names;
  field("roster-choices").value = roster_choices;
  byId("roster-preview").replaceChildren();
  byId("roster-text").dispatchEvent(new Event("input", { bubbles: true }));
}

/** @param {File | undefined} file */
async function read(file) {
  if (!file) return;
  note("");
  const reply = await once(`${root}/homework/roster/text`, { method: "POST", body: file });
  field("roster-file").value = ""; // So that the same file can be chosen again.
  if (!reply.response.ok) return void note(refusalIn(reply).cause);
  const found = JSON.parse(reply.text);
  take({ names: found.text, roster_choices: "" });
  note(found.note);
}

/** @param {HTMLInputElement} control One of the preview's. */
function say(control) {
  const table = control.closest("[data-table]")?.getAttribute("data-table");
  const before = JSON.parse(field("roster-choices").value || "{}");
  const { role } = control.dataset;
  // Other headings call for another guess at the columns.
  const said = before.table === table && role !== "headings" ? before : { table, rows: before.rows };
  const chosen = (/** @type {string} */ name) =>
    Number(/** @type {HTMLSelectElement} */ (document.querySelector(`[data-role="${name}"]`)).value);
  if (!role) said.rows = { ...said.rows, [control.value]: control.checked };
  else if (role === "name" || role === "rest")
    said.name = [...new Set([chosen("name"), chosen("rest")])].filter(Boolean);
  else said[role] = chosen(role);
  field("roster-choices").value = JSON.stringify(said);
}

/** @param {Event} event */
function hearInput({ target }) {
  if (!(target instanceof HTMLElement) || !target.closest("form")?.querySelector("#roster")) return;
  const control = /** @type {HTMLInputElement} */ (target);
  if (control.id === "roster-file") return void read(control.files?.[0]);
  if (control.id === "roster-text") note("");
  if (control.closest("#roster-preview")) say(control);
  // The title says which column the marks go in.
  if (control.closest("#roster") || control.name === "title") htmx.trigger(byId("roster-preview"), "edited", {}, false);
}

/** @param {List} [earlier] The list of the homework that is being set again. */
export function startRoster(earlier) {
  // Before the form's own listener, which keeps its draft.
  document.addEventListener("input", hearInput, { capture: true });
  document.addEventListener("click", ({ target }) => {
    if (!(target instanceof Element)) return;
    if (target.id === "roster-open") byId("roster-file").click();
    if (target.id === "same-list" && earlier) take(earlier);
  });
  document.addEventListener("drop", (event) => {
    if (!(event.target instanceof Element && event.target.closest("#roster") && event.dataTransfer?.files.length))
      return;
    event.preventDefault();
    read(event.dataTransfer.files[0]);
  });
  document.addEventListener("reset", ({ target }) => {
    if (!(target instanceof Element && target.querySelector("#roster"))) return;
    byId("roster-preview").replaceChildren();
    note("");
  });
  if (earlier) byId("same-list").hidden = false;
  if (document.getElementById("roster") && field("roster-text").value) refresh(byId("roster-preview"));
}
