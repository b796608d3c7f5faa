// The cells of a problem, in practice and on a paper alike: moving among them, and showing their marks.
import { drawOwnLine } from "./boundary.js";

/** @typedef {{score?: number, out_of?: number, marks?: Record<string, string>, notes: Record<string, string>}} Result */

export const cells = /** @type {HTMLInputElement[]} */ ([...document.querySelectorAll(".cell input")]);
const extraKeys = /** @type {HTMLElement} */ (document.getElementById("extra-keys"));
const isTouch = matchMedia("(pointer: coarse)");

/** @type {[Result, Record<string, string>] | null} */
let shown = null;
/** Half a number is not called wrong. @type {HTMLInputElement | null} */
let unfinished = null;

const drawOwnLines = () => document.querySelectorAll(".exercise").forEach(drawOwnLine);

export const typedAnswers = () =>
  Object.fromEntries(cells.filter((cell) => cell.value.trim()).map((cell) => [cell.name, cell.value]));

/** The cells come disabled, and the page promises nothing, in case the script that keeps the answers never loads. */
export function takeTyping() {
  for (const cell of cells) cell.disabled = false;
  document.querySelector("main")?.classList.add("takes-typing");
}

/** @param {Record<string, string>} answers */
export function fillIn(answers) {
  for (const cell of cells) {
    // Setting a value that is already there would still move the caret.
    if (!(cell.name in answers) || cell.value.trim() === answers[cell.name].trim()) continue;
    cell.value = answers[cell.name];
    showMark(cell, "blank");
  }
  drawOwnLines();
}

/**
 * @param {Result} result
 * @param {Record<string, string>} answers Those that it is about. A cell that holds anything else shows no mark.
 */
export function showResult(result, answers) {
  shown = [result, answers];
  for (const problem of document.querySelectorAll(".exercise")) {
    const own = cells.filter((cell) => problem.contains(cell));
    /** @type {Map<string, string[]>} */
    const labels = new Map();
    for (const cell of own) {
      const note = result.notes[cell.name];
      const mark = note ? "wrong" : (result.marks?.[cell.name] ?? "blank");
      const isOther = cell.value.trim() !== (answers[cell.name] ?? "").trim();
      const isWithheld = isOther || (cell === unfinished && mark === "wrong");
      showMark(cell, isWithheld ? "blank" : mark);
      if (note && !isWithheld) labels.set(note, [...(labels.get(note) ?? []), cell.getAttribute("aria-label") ?? ""]);
    }
    showNotes(/** @type {HTMLElement} */ (problem.querySelector(".slip-notes")), labels);
    const earned = own.filter((cell) => ["right", "follows"].includes(result.marks?.[cell.name] ?? ""));
    problem.querySelector("[data-score]")?.replaceChildren(String(earned.length));
  }
}

/**
 * @param {HTMLInputElement} cell
 * @param {string} mark
 */
function showMark(cell, mark) {
  cell.parentElement?.setAttribute("data-mark", mark);
  cell.nextElementSibling?.replaceChildren(mark === "blank" ? "" : mark);
}

/**
 * @param {HTMLElement} list
 * @param {Map<string, string[]>} labels Of the cells that each note is about.
 */
function showNotes(list, labels) {
  const items = [...labels].map(([note, names]) => {
    const item = document.createElement("li");
    item.append(Object.assign(document.createElement("b"), { textContent: `${names.join("; ")}:` }), ` ${note}`);
    return item;
  });
  // A screen reader would read them all again.
  if (items.map((item) => item.textContent).join("") !== list.textContent) list.replaceChildren(...items);
}

function finish() {
  unfinished = null;
  if (shown) showResult(...shown);
}

/**
 * @param {HTMLInputElement} cell
 * @param {KeyboardEvent} event
 */
function destination(cell, { key, shiftKey }) {
  if (key === "Enter") return cells[cells.indexOf(cell) + (shiftKey ? -1 : 1)];
  const row = cell.closest("tr");
  const other = { ArrowUp: row?.previousElementSibling, ArrowDown: row?.nextElementSibling }[key];
  return other?.children[cell.closest("td")?.cellIndex ?? 0].querySelector("input");
}

/** Beside the row if there is room, or else below the cell: never over the next cell or the numbers being worked from. */
function placeExtraKeys() {
  const cell = cells.find((each) => each === document.activeElement);
  extraKeys.hidden = !cell || !isTouch.matches;
  if (!cell) return;
  const { top, bottom, right } = cell.getBoundingClientRect();
  const beside = (cell.closest("tr")?.getBoundingClientRect().right ?? right) + 4;
  const hasRoom = beside + extraKeys.offsetWidth < document.documentElement.clientWidth;
  extraKeys.style.top = `${scrollY + (hasRoom ? top : bottom + 4)}px`;
  extraKeys.style.left = `${scrollX + (hasRoom ? beside : Math.max(4, right - extraKeys.offsetWidth))}px`;
}

for (const cell of cells) {
  cell.addEventListener("input", () => {
    [unfinished, shown] = [cell, null];
    showMark(cell, "blank");
    drawOwnLines();
  });
  cell.addEventListener("focus", placeExtraKeys);
  cell.addEventListener("blur", () => {
    extraKeys.hidden = true;
    finish();
  });
  cell.addEventListener("keydown", (event) => {
    if (event.key === "Enter") finish();
    const next = destination(cell, event);
    if (!next) return;
    event.preventDefault();
    next.focus();
    next.select();
  });
}

drawOwnLines();
// A note that comes or goes moves the cells below it.
new ResizeObserver(placeExtraKeys).observe(document.querySelector("main") ?? document.body);

// The cell keeps the focus, and so the keyboard stays up.
extraKeys.addEventListener("mousedown", (event) => event.preventDefault());
extraKeys.addEventListener("click", ({ target }) => {
  const cell = document.activeElement;
  if (!(cell instanceof HTMLInputElement && target instanceof HTMLButtonElement) || cell.readOnly) return;
  if (target.dataset.key === "/") cell.value += "/";
  else cell.value = /^\s*[-−]/.test(cell.value) ? cell.value.trim().slice(1) : `−${cell.value}`;
  cell.dispatchEvent(new Event("input", { bubbles: true }));
});
