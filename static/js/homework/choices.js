// Where a cell has two answers, typed without sight of each other, both are shown and the student chooses.
import { cells } from "./cells.js";

const [template, notice] = ["choice", "to-choose"].map(
  (id) => /** @type {HTMLElement} */ (document.getElementById(id)),
);
let shown = "[]";
/** @type {(name: string, text: string) => void} */
let onChoice = () => {};

/**
 * @param {Record<string, string>} answers Those that count for now.
 * @param {Record<string, string[]>} setAside
 * @param {typeof onChoice} choose
 */
export function showChoices(answers, setAside, choose) {
  onChoice = choose;
  const disputed = cells.filter(({ name }) => name in setAside);
  const choices = disputed.map(({ name }) => [name, answers[name] ?? "", ...setAside[name]]);
  if (JSON.stringify(choices) === shown) return;
  shown = JSON.stringify(choices);
  const wasChoosing = document.activeElement?.closest(".choices");
  for (const cell of cells) cell.parentElement?.classList.toggle("disputed", disputed.includes(cell));
  for (const box of document.querySelectorAll(".choices")) {
    const own = disputed.filter((cell) => box.closest(".exercise")?.contains(cell));
    box
      .querySelector("ul")
      ?.replaceChildren(...own.map((cell) => rowOf(cell, answers[cell.name], setAside[cell.name])));
    box.toggleAttribute("hidden", !own.length);
  }
  wasChoosing?.querySelector("button")?.focus();
  notice.hidden = !disputed.length;
  notice.textContent = `Choose between your answers to ${disputed.length === 1 ? "1 cell" : `${disputed.length} cells`}`;
}

/**
 * @param {HTMLInputElement} cell
 * @param {string | undefined} standing
 * @param {string[]} others
 */
function rowOf(cell, standing = "", others = []) {
  const row = /** @type {Element} */ (/** @type {HTMLTemplateElement} */ (template).content.cloneNode(true));
  const [keeping, using] = row.querySelectorAll("button");
  /** @type {(model: Element, text: string) => Element} */
  function button(model, text) {
    const copy = /** @type {Element} */ (model.cloneNode(true));
    copy.querySelector("b")?.replaceChildren(text || "no answer");
    copy.querySelector(".unseen")?.replaceChildren(` for ${cell.getAttribute("aria-label")}`);
    copy.addEventListener("click", () => onChoice(cell.name, text));
    return copy;
  }
  row.querySelector("span")?.replaceChildren(cell.getAttribute("aria-label") ?? "");
  keeping.replaceWith(button(keeping, standing));
  using.replaceWith(...others.map((text) => button(using, text)));
  return row;
}

notice.addEventListener("click", () => {
  const first = /** @type {HTMLElement | null} */ (document.querySelector(".choices button"));
  first?.scrollIntoView({ block: "center" });
  first?.focus();
});
