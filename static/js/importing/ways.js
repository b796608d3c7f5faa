// The ways in which the user's own data comes: chosen, dropped, pasted, typed, or from a formula.
import { byId } from "../lib/dialogs.js";
import { refresh } from "../lib/htmx.js";
import { DataDialog } from "./dialog.js";
import { startFormula } from "./formula.js";
import { startPoints } from "./points.js";
import { Table } from "./table.js";

/** A link that hides the data also takes no new data. */
const isOffered = () => byId("your-data").getClientRects().length > 0;

/** @param {Table} table */
function takePastes(table) {
  const cells = /** @type {HTMLTextAreaElement} */ (byId("table-cells"));
  /** @param {string} text */
  const open = (text) => table.open(new Blob([text]));
  byId("table-read").addEventListener("click", () => open(cells.value));
  document.addEventListener("halfplane:cells", (event) => open(/** @type {CustomEvent} */ (event).detail));
  document.addEventListener("paste", (event) => {
    const { target, clipboardData } = event;
    const isTyping = target instanceof Element && target.matches("input[type=text], input[type=number], textarea");
    if (!clipboardData || (isTyping && target !== cells) || !isOffered()) return;
    // A spreadsheet offers a picture of the cells too, so text comes first.
    const [text, file] = [clipboardData.getData("text/plain"), clipboardData.files[0]];
    if (/[\n\r]/.test(text.trim())) {
      // A table takes the place of the last one, and stays in the box to be corrected.
      event.preventDefault();
      if (target === cells) cells.value = text;
      open(text);
    } else if (file) table.open(file);
  });
}

/** @param {Table} table */
function takeFiles(table) {
  const [chooser, cover] = [/** @type {HTMLInputElement} */ (byId("table-file")), byId("drop-cover")];
  /** @param {DragEvent} event */
  const carriesFiles = (event) => isOffered() && event.dataTransfer?.types.includes("Files");
  document.body.append(cover);
  byId("table-choose").addEventListener("click", () => chooser.click());
  chooser.addEventListener("change", () => {
    if (chooser.files?.[0]) table.open(chooser.files[0]);
    chooser.value = "";
  });
  document.addEventListener("dragover", (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    cover.hidden = false;
  });
  document.addEventListener("dragleave", ({ relatedTarget }) => {
    if (!relatedTarget) cover.hidden = true;
  });
  document.addEventListener("drop", (event) => {
    const file = event.dataTransfer?.files[0];
    cover.hidden = true;
    if (!file || !carriesFiles(event)) return;
    event.preventDefault();
    table.open(file);
  });
}

export function startImporting() {
  const dialog = new DataDialog();
  const [table, ways] = [new Table(dialog), byId("table-ways")];
  byId("your-data").addEventListener("click", () => table.askForAFile());
  ways.querySelector("[value=source]")?.addEventListener("change", () => table.askForAFile());
  ways.addEventListener("change", () => table.forget());
  ways.querySelector("[value=points]")?.addEventListener("change", () => {
    dialog.show("points");
    refresh(byId("table-points"));
  });
  takePastes(table);
  takeFiles(table);
  startPoints(dialog);
  startFormula(dialog);
}
