// The cells of a problem, in practice and on a paper alike: what they hold, and their marks.
import { drawOwnLine } from "./boundary.js";
import { startCellKeys } from "./cell_keys.js";
import { showQuestions } from "./questions.js";

/** @typedef {{score?: number, scores?: number[], out_of?: number, marks?: Record<string, string>, notes: Record<string, string>}} Result */

const drawOwnLines = () => document.querySelectorAll(".exercise").forEach(drawOwnLine);

export class Cells {
  all = /** @type {HTMLInputElement[]} */ ([...document.querySelectorAll(".cell input")]);
  /** @type {[Result, Record<string, string>] | null} */
  #shown = null;
  /** Half a number is not called wrong. @type {HTMLInputElement | null} */
  #unfinished = null;

  typed = () =>
    Object.fromEntries(this.all.filter(({ value }) => value.trim()).map(({ name, value }) => [name, value]));

  /** The cells come disabled, and the page promises nothing, in case the script that keeps the answers never loads. */
  takeTyping() {
    for (const cell of this.all) {
      cell.disabled = false;
      cell.addEventListener("input", () => {
        [this.#unfinished, this.#shown] = [cell, null];
        showMark(cell, "blank");
        drawOwnLines();
      });
      cell.addEventListener("blur", () => this.#finish());
      cell.addEventListener("keydown", ({ key }) => key === "Enter" && this.#finish());
    }
    startCellKeys(this.all);
    drawOwnLines();
    document.querySelector("main")?.classList.add("takes-typing");
  }

  #finish() {
    this.#unfinished = null;
    if (this.#shown) this.showResult(...this.#shown);
  }

  /** @param {Record<string, string>} answers */
  fillIn(answers) {
    for (const cell of this.all) {
      // Setting a value that is already there would still move the caret.
      if (!(cell.name in answers) || cell.value.trim() === answers[cell.name].trim()) continue;
      cell.value = answers[cell.name];
      showMark(cell, "blank");
    }
    drawOwnLines();
    showQuestions(this.all);
  }

  /**
   * @param {Result} result
   * @param {Record<string, string>} answers Those that it is about. A cell that holds anything else shows no mark.
   */
  showResult(result, answers) {
    this.#shown = [result, answers];
    for (const [index, problem] of document.querySelectorAll(".exercise").entries()) {
      const own = this.all.filter((cell) => problem.contains(cell));
      /** @type {Map<string, string[]>} */
      const labels = new Map();
      for (const cell of own) {
        const note = result.notes[cell.name];
        const mark = note ? "wrong" : (result.marks?.[cell.name] ?? "blank");
        const isOther = cell.value.trim() !== (answers[cell.name] ?? "").trim();
        const isWithheld = isOther || (cell === this.#unfinished && mark === "wrong");
        showMark(cell, isWithheld ? "blank" : mark);
        if (note && !isWithheld) labels.set(note, [...(labels.get(note) ?? []), cell.getAttribute("aria-label") ?? ""]);
      }
      showNotes(/** @type {HTMLElement} */ (problem.querySelector(".slip-notes")), labels);
      const earned = own.filter((cell) => ["right", "follows"].includes(result.marks?.[cell.name] ?? ""));
      problem.querySelector("[data-score]")?.replaceChildren(String(result.scores?.[index] ?? earned.length));
    }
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
  // A screen reader would read them all again, and a translator would redo them.
  const notes = JSON.stringify([...labels]);
  if (notes === list.dataset.notes) return;
  list.dataset.notes = notes;
  const items = [...labels].map(([note, names]) => {
    const item = document.createElement("li");
    item.append(Object.assign(document.createElement("b"), { textContent: `${names.join("; ")}:` }), ` ${note}`);
    return item;
  });
  list.replaceChildren(...items);
}
