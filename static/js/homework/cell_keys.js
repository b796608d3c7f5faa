// Moving among a problem's cells with the keyboard, and the two keys that a phone's number pad may lack.
import { byId } from "../lib/dialogs.js";

/** @param {HTMLInputElement[]} cells @param {HTMLInputElement} cell @param {KeyboardEvent} event */
function moveOn(cells, cell, event) {
  const row = cell.closest("tr");
  const other = { ArrowUp: row?.previousElementSibling, ArrowDown: row?.nextElementSibling }[event.key];
  const next =
    event.key === "Enter"
      ? cells[cells.indexOf(cell) + (event.shiftKey ? -1 : 1)]
      : other?.children[cell.closest("td")?.cellIndex ?? 0].querySelector("input");
  if (!next) return;
  event.preventDefault();
  next.focus();
  next.select();
}

/** Beside the row if there is room, or else below the cell: never over the next cell or the numbers being worked from. */
function placeExtraKeys() {
  const [extraKeys, cell] = [byId("extra-keys"), document.querySelector(".cell input:focus")];
  extraKeys.hidden = !cell || !matchMedia("(pointer: coarse)").matches;
  if (!cell) return;
  const { top, bottom, right } = cell.getBoundingClientRect();
  const beside = (cell.closest("tr")?.getBoundingClientRect().right ?? right) + 4;
  const hasRoom = beside + extraKeys.offsetWidth < document.documentElement.clientWidth;
  extraKeys.style.top = `${scrollY + (hasRoom ? top : bottom + 4)}px`;
  extraKeys.style.left = `${scrollX + (hasRoom ? beside : Math.max(4, right - extraKeys.offsetWidth))}px`;
}

/** @param {Event} event */
function pressExtraKey({ target }) {
  const cell = document.activeElement;
  if (!(cell instanceof HTMLInputElement && target instanceof HTMLButtonElement) || cell.readOnly) return;
  if (!target.dataset.key) return;
  if (target.dataset.key === "/") cell.value += "/";
  else cell.value = /^\s*[-−]/.test(cell.value) ? cell.value.trim().slice(1) : `−${cell.value}`;
  cell.dispatchEvent(new Event("input", { bubbles: true }));
}

/** @param {HTMLInputElement[]} all */
export function startCellKeys(all) {
  const cells = all.filter(({ type }) => type !== "hidden");
  for (const cell of cells) {
    for (const name of ["focus", "blur"]) cell.addEventListener(name, placeExtraKeys);
    cell.addEventListener("keydown", (event) => moveOn(cells, cell, event));
  }
  // A note that comes or goes moves the cells below it.
  new ResizeObserver(placeExtraKeys).observe(document.querySelector("main") ?? document.body);
  // The cell keeps the focus, and so the keyboard stays up.
  byId("extra-keys").addEventListener("mousedown", (event) => event.preventDefault());
  byId("extra-keys").addEventListener("click", pressExtraKey);
}
