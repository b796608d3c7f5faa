// Where a cell has two answers, typed without sight of each other, both are shown and the student chooses.
import { byId } from "../lib/dialogs.js";

/**
 * @param {HTMLInputElement[]} cells
 * @param {Record<string, string>} answers Those that count for now.
 * @param {Record<string, string[]>} setAside
 */
export function showChoices(cells, answers, setAside) {
  const notice = byId("to-choose");
  const disputed = cells.filter(({ name }) => name in setAside);
  const choices = JSON.stringify(disputed.map(({ name }) => [name, answers[name] ?? "", ...setAside[name]]));
  if (choices === notice.dataset.shown) return;
  notice.dataset.shown = choices;
  const wasChoosing = document.activeElement?.closest(".choices");
  for (const cell of cells) cell.parentElement?.classList.toggle("disputed", disputed.includes(cell));
  for (const box of document.querySelectorAll(".choices")) {
    const own = disputed.filter((cell) => box.closest(".exercise")?.contains(cell));
    const rows = own.map((cell) => rowOf(cell, answers[cell.name], setAside[cell.name]));
    box.querySelector("ul")?.replaceChildren(...rows);
    box.toggleAttribute("hidden", !own.length);
  }
  wasChoosing?.querySelector("button")?.focus();
  notice.hidden = !disputed.length;
  notice.textContent = `Choose between your answers to ${disputed.length === 1 ? "1 cell" : `${disputed.length} cells`}`;
}

/** @param {HTMLInputElement} cell @param {string | undefined} standing @param {string[]} others */
function rowOf(cell, standing = "", others = []) {
  const row = /** @type {Element} */ (/** @type {HTMLTemplateElement} */ (byId("choice")).content.cloneNode(true));
  const [keeping, using] = row.querySelectorAll("button");
  /** @type {(model: Element, text: string) => Element} */
  function button(model, text) {
    const copy = /** @type {Element} */ (model.cloneNode(true));
    copy.querySelector("b")?.replaceChildren(text || "no answer");
    copy.querySelector(".unseen")?.replaceChildren(` for ${cell.getAttribute("aria-label")}`);
    return Object.assign(copy, { name: cell.name, value: text });
  }
  row.querySelector("span")?.replaceChildren(cell.getAttribute("aria-label") ?? "");
  keeping.replaceWith(button(keeping, standing));
  using.replaceWith(...others.map((text) => button(using, text)));
  return row;
}

/** @param {(cell: string, text: string) => void} choose */
export function startChoices(choose) {
  document.addEventListener("click", ({ target }) => {
    const button = target instanceof Element ? target.closest("button") : null;
    if (button?.closest(".choices")) choose(button.name, button.value);
  });
  byId("to-choose").addEventListener("click", () => {
    const first = /** @type {HTMLElement | null} */ (document.querySelector(".choices button"));
    first?.scrollIntoView({ block: "center" });
    first?.focus();
  });
}
