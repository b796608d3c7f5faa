// The table in which points are typed. It always ends with an empty row, and the server reads the cells.
import { byId } from "../lib/dialogs.js";
import { at } from "../lib/exchanges.js";
import { lastProblem } from "../lib/toast.js";

const MOST_PASTED_ROWS = 300;

const sheet = () => /** @type {HTMLFormElement} */ (byId("table-points"));
const rows = () => [...sheet().querySelectorAll("tbody tr")];
/** @param {Element | null | undefined} row */
const boxes = (row) => /** @type {HTMLInputElement[]} */ ([...(row?.querySelectorAll("[type=text]") ?? [])]);
const hasClasses = () => new FormData(sheet()).get("kind") === "classes";

function tidy() {
  const last = /** @type {Element} */ (rows().at(-1));
  if (boxes(last).some((box) => box.value)) {
    const spare = /** @type {Element} */ (last.cloneNode(true));
    for (const box of spare.querySelectorAll("input")) [box.value, box.checked] = ["", false];
    last.after(spare);
  }
  const outputs = sheet().querySelectorAll("thead .is-label");
  for (const [index, cell] of outputs.entries()) {
    cell.textContent = hasClasses() ? "class" : outputs.length > 1 ? `target ${index + 1}` : "target";
  }
  for (const [index, box] of boxes(sheet().querySelector("thead")).entries()) {
    [box.placeholder, box.ariaLabel] = [`input ${index + 1}`, `Name of input ${index + 1}`];
  }
  for (const [number, row] of rows().entries()) {
    row.children[0].textContent = String(number + 1);
    for (const [column, box] of boxes(row).entries()) box.ariaLabel = `Row ${number + 1}, column ${column + 1}`;
  }
  sheet().querySelector(".counter.is-label")?.toggleAttribute("hidden", hasClasses());
}

/**
 * @param {string} kind The class of its cells.
 * @param {boolean} more
 */
function resize(kind, more) {
  const most = Number(sheet().querySelector(".points-sheet")?.getAttribute("data-most-columns"));
  if (more && boxes(rows()[0]).length >= most) return;
  for (const row of sheet().querySelectorAll("tr")) {
    const [last, ...others] = [...row.querySelectorAll(`.${kind}`)].reverse();
    const added = /** @type {Element} */ (last.cloneNode(true));
    for (const box of boxes(added)) box.value = "";
    if (more) last.after(added);
    else if (others.length) last.remove();
  }
}

/** A row that is typed over is the student's own, and they did not choose to hold it out. @param {Element | null} row */
function release(row) {
  const tick = row?.querySelector("[data-unchosen]");
  if (tick instanceof HTMLInputElement) tick.checked = false;
}

/** @param {Event} event */
function onInput({ target }) {
  if (target instanceof Element) {
    target.ariaInvalid = null;
    target.removeAttribute("data-unchosen");
    release(target.closest("tr"));
  }
  while (hasClasses() && sheet().querySelectorAll("thead .is-label").length > 1) resize("is-label", false);
  tidy();
}

/** @param {Event} event */
function onButton({ target }) {
  if (!(target instanceof HTMLButtonElement && target.name)) return;
  const erased = rows()
    .slice(0, -1)
    .filter((row) => target.name === "empty" || row.contains(target));
  for (const row of erased) row.remove();
  if (target.value) resize(target.value, target.name === "more");
  tidy();
  if (target.name === "empty") boxes(rows()[0])[0].focus();
}

/** @param {KeyboardEvent} event */
function moveByKey(event) {
  const box = /** @type {HTMLInputElement} */ (event.target);
  const row = box.closest("tr");
  const down = { Enter: 1, ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!down || !row || box.type !== "text" || event.isComposing) return;
  event.preventDefault();
  const next = boxes(rows()[rows().indexOf(row) + down]);
  const startsARow = event.key === "Enter" && !next.some((one) => one.value);
  const wanted = next[startsARow ? 0 : boxes(row).indexOf(box)];
  wanted?.focus();
  wanted?.select();
}

/** Cells from a spreadsheet fill the table from the box that they are pasted into. @param {ClipboardEvent} event */
function paste(event) {
  const box = /** @type {HTMLInputElement} */ (event.target);
  const text = event.clipboardData?.getData("text/plain").trimEnd() ?? "";
  let row = box.closest("tbody tr");
  if (!row || !/[\t\n]/.test(text)) return;
  const [first, lines] = [boxes(row).indexOf(box), text.split(/\r?\n/).map((line) => line.split("\t"))];
  event.preventDefault();
  if (lines.length > MOST_PASTED_ROWS || lines.some((cells) => first + cells.length > boxes(row).length)) {
    box.dispatchEvent(new CustomEvent("halfplane:cells", { bubbles: true, detail: text }));
    return;
  }
  for (const cells of lines) {
    for (const [index, cell] of cells.entries()) boxes(row)[first + index].value = cell;
    release(row);
    tidy();
    row = row?.nextElementSibling ?? row;
  }
}

/** @param {import("./dialog.js").DataDialog} dialog */
async function use(dialog) {
  const command = {
    do: "type_points",
    columns: boxes(sheet().querySelector("thead")).map((box) => box.value),
    has_classes: hasClasses(),
    rows: rows().map((row) => ({
      cells: boxes(row).map((box) => box.value),
      held_out: !!row.querySelector(":checked"),
    })),
  };
  if (await dialog.load(command)) return true;
  const [, row, column] = /^Row (\d+), column (\d+)/.exec(lastProblem()) ?? [];
  const box = boxes(rows()[Number(row) - 1])[Number(column) - 1];
  box?.setAttribute("aria-invalid", "true");
  box?.focus();
  return false;
}

/** @param {import("./dialog.js").DataDialog} dialog */
export function startPoints(dialog) {
  const form = sheet();
  // While the run's points are the same, what has been typed is kept.
  let drawnFrom = "";
  at(form, "before:swap", ({ text }) => {
    const isNew = text !== drawnFrom;
    drawnFrom = text;
    return isNew;
  });
  form.addEventListener("htmx:before:settle", tidy);
  form.addEventListener("input", onInput);
  form.addEventListener("click", onButton);
  form.addEventListener("keydown", moveByKey);
  form.addEventListener("paste", paste);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (await use(dialog)) drawnFrom = "";
  });
}
