// The table in which points are typed. It always ends with an empty row, and the server reads the cells.
import { byId } from "../lib/dialogs.js";
import { root } from "../lib/identity.js";
import { ask, wait } from "../lib/network.js";
import { currentRun, isIdle } from "../run/session.js";
import { attempt, cancel, load, show } from "./dialog.js";

const form = /** @type {HTMLFormElement} */ (byId("table-points"));
/** What the table was made from. While the run's points are the same, what has been typed is kept. */
let drawnFrom = "";

const rows = () => [...form.querySelectorAll("tbody tr")];
/** @param {Element | null | undefined} row */
const boxes = (row) => /** @type {HTMLInputElement[]} */ ([...(row?.querySelectorAll("[type=text]") ?? [])]);
const hasClasses = () => new FormData(form).get("kind") === "classes";

export function showPoints() {
  cancel();
  show("points");
  attempt("Fetching the points…", async (signal) => {
    while (!isIdle()) await wait(20);
    const html = await ask(`${root}/files/points/${currentRun()}`, { signal });
    if (html !== drawnFrom) form.innerHTML = html;
    drawnFrom = html;
    tidy();
  });
}

function tidy() {
  const last = /** @type {Element} */ (rows().at(-1));
  if (boxes(last).some((box) => box.value)) {
    const spare = /** @type {Element} */ (last.cloneNode(true));
    for (const box of spare.querySelectorAll("input")) [box.value, box.checked] = ["", false];
    last.after(spare);
  }
  const outputs = form.querySelectorAll("thead .is-label");
  for (const [index, cell] of outputs.entries()) {
    cell.textContent = hasClasses() ? "class" : outputs.length > 1 ? `target ${index + 1}` : "target";
  }
  for (const [index, box] of boxes(form.querySelector("thead")).entries()) {
    [box.placeholder, box.ariaLabel] = [`input ${index + 1}`, `Name of input ${index + 1}`];
  }
  for (const [number, row] of rows().entries()) {
    row.children[0].textContent = String(number + 1);
    for (const [column, box] of boxes(row).entries()) box.ariaLabel = `Row ${number + 1}, column ${column + 1}`;
  }
  form.querySelector(".counter.is-label")?.toggleAttribute("hidden", hasClasses());
}

/**
 * @param {string} kind The class of its cells.
 * @param {boolean} more
 */
function resize(kind, more) {
  const most = Number(form.querySelector(".points-sheet")?.getAttribute("data-most-columns"));
  if (more && boxes(rows()[0]).length >= most) return;
  for (const row of form.querySelectorAll("tr")) {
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

form.addEventListener("input", ({ target }) => {
  if (target instanceof Element) {
    target.ariaInvalid = null;
    target.removeAttribute("data-unchosen");
    release(target.closest("tr"));
  }
  while (hasClasses() && form.querySelectorAll("thead .is-label").length > 1) resize("is-label", false);
  tidy();
});

form.addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLButtonElement && target.name)) return;
  const erased = rows()
    .slice(0, -1)
    .filter((row) => target.name === "empty" || row.contains(target));
  for (const row of erased) row.remove();
  if (target.value) resize(target.value, target.name === "more");
  tidy();
  if (target.name === "empty") boxes(rows()[0])[0].focus();
});

form.addEventListener("keydown", (event) => {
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
});

// Cells from a spreadsheet fill the table from the box that they are pasted into.
form.addEventListener("paste", (event) => {
  const box = /** @type {HTMLInputElement} */ (event.target);
  const text = event.clipboardData?.getData("text/plain").trimEnd() ?? "";
  let row = box.closest("tbody tr");
  if (!row || !/[\t\n]/.test(text)) return;
  const [first, lines] = [boxes(row).indexOf(box), text.split(/\r?\n/).map((line) => line.split("\t"))];
  event.preventDefault();
  if (lines.length > 300 || lines.some((cells) => first + cells.length > boxes(row).length)) {
    form.dispatchEvent(new CustomEvent("halfplane:cells", { bubbles: true, detail: text }));
    return;
  }
  for (const cells of lines) {
    for (const [index, cell] of cells.entries()) boxes(row)[first + index].value = cell;
    release(row);
    tidy();
    row = row?.nextElementSibling ?? row;
  }
});

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const command = {
    do: "type_points",
    columns: boxes(form.querySelector("thead")).map((box) => box.value),
    has_classes: hasClasses(),
    rows: rows().map((row) => ({
      cells: boxes(row).map((box) => box.value),
      held_out: !!row.querySelector(":checked"),
    })),
  };
  if (await attempt("Loading the points…", () => load(command))) {
    drawnFrom = "";
    return;
  }
  const place = /^Row \d+, column \d+/.exec(byId("table-problem").textContent ?? "");
  const box = place && /** @type {HTMLElement | null} */ (form.querySelector(`[aria-label="${place[0]}"]`));
  box?.setAttribute("aria-invalid", "true");
  box?.focus();
});
