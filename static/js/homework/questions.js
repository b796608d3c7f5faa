// On a paper, the answers that are not typed: a choice, or a live figure. Each has a hidden cell, which is saved and
// marked like any other.

const frames = () => [...document.querySelectorAll("iframe.live-figure")];
/** Those with changes that the server has not confirmed. @type {Set<EventTarget | null>} */
const busy = new Set();

export const areFiguresSaved = () => !busy.size;

/** Pauses each figure, and settles once all its changes have been answered. */
export function settleFigures() {
  /** @type {Promise<unknown>[]} */
  const detail = [];
  for (const frame of frames()) frame.dispatchEvent(new CustomEvent("figure:settle", { detail }));
  return Promise.all(detail);
}

/** @type {(cell: HTMLInputElement) => HTMLInputElement[]} */
const optionsOf = (cell) => /** @type {HTMLInputElement[]} */ ([...document.getElementsByName(`${cell.name}-choice`)]);

/** Make the choices and the figures agree with their cells. @param {HTMLInputElement[]} cells */
export function showQuestions(cells) {
  for (const cell of cells.filter(({ type }) => type === "hidden")) {
    for (const option of optionsOf(cell)) {
      Object.assign(option, { checked: option.value === cell.value.trim(), disabled: cell.readOnly });
    }
  }
  for (const frame of frames()) frame.toggleAttribute("inert", cells[0].readOnly);
}

/**
 * @param {import("./cells.js").Cells} cells
 * @param {() => void} onChange A figure has a change on its way.
 * @param {() => void} onSaved The server has all of a figure's changes, so the paper's marks may be new.
 */
export function startQuestions(cells, onChange, onSaved) {
  for (const cell of cells.all) {
    for (const option of optionsOf(cell)) {
      option.addEventListener("change", () => {
        cell.value = option.value;
        for (const name of ["input", "blur"]) cell.dispatchEvent(new Event(name));
      });
    }
  }
  document.addEventListener("figure:changed", ({ target }) => {
    busy.add(target);
    target?.dispatchEvent(new Event("input", { bubbles: true }));
    onChange();
  });
  document.addEventListener("figure:saved", ({ target }) => {
    busy.delete(target);
    onSaved();
  });
  showQuestions(cells.all);
}
