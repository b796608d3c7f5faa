// The hint for the cell that the student is at. Each press shows one more of its stages.
import { byId } from "../lib/dialogs.js";

/** @param {HTMLElement} hint */
function showNextStage(hint) {
  const stage = Number(hint.dataset.shown ?? 0) + 1;
  hint.dataset.shown = String(stage);
  for (const part of hint.querySelectorAll(`[data-stage="${stage}"]`)) part.removeAttribute("hidden");
  for (const words of hint.querySelectorAll("[data-before]")) {
    words.toggleAttribute("hidden", words.getAttribute("data-before") !== String(stage + 1));
  }
  hint.querySelector("button")?.toggleAttribute("hidden", !hint.querySelector("[data-stage][hidden]"));
}

/** @param {HTMLInputElement[]} cells */
export function startHints(cells) {
  const bar = byId("hints");
  const hintFor = (/** @type {HTMLInputElement} */ cell) =>
    /** @type {HTMLElement} */ (bar.querySelector(`[data-cell="${cell.name}"]`));

  /** @param {HTMLInputElement} current */
  function turnTo(current) {
    for (const cell of cells) {
      hintFor(cell).hidden = cell !== current;
      cell.classList.toggle("hinted", cell === current);
    }
  }

  /** The bar floats over the foot of the window, so as it grows it may cover the cell. @param {HTMLInputElement} cell */
  function keepInSight(cell) {
    const keysBelow = document.getElementById("extra-keys")?.offsetHeight ?? 0;
    const covered = cell.getBoundingClientRect().bottom + keysBelow + 8 - bar.getBoundingClientRect().top;
    if (covered > 0) scrollBy(0, covered);
  }

  /** @param {HTMLInputElement} cell */
  function help(cell) {
    showNextStage(hintFor(cell));
    keepInSight(cell);
  }

  for (const cell of cells) {
    const button = /** @type {HTMLElement} */ (hintFor(cell).querySelector("button"));
    button.addEventListener("click", (event) => {
      help(cell);
      // After a tap, the focus would bring up a keyboard over the value.
      const isATap = event instanceof PointerEvent && event.pointerType === "touch";
      if (button.hidden && !isATap) cell.focus();
    });
    cell.addEventListener("focus", () => {
      turnTo(cell);
      keepInSight(cell);
    });
    cell.addEventListener("keydown", (event) => {
      if (event.key !== "?") return;
      event.preventDefault();
      help(cell);
    });
  }
  // A phone's keyboard covers the bar, so this key puts the keyboard away.
  document.querySelector("#extra-keys [data-hint]")?.addEventListener("click", () => {
    const cell = cells.find((one) => one === document.activeElement);
    cell?.blur();
    if (cell) help(cell);
  });
  turnTo(cells.find(({ value }) => !value.trim()) ?? cells[0]);
}
