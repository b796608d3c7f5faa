// The flow beside a practice problem. It goes to the cell that the student is at, and takes in each right answer.
import { refresh } from "../lib/htmx.js";
import { startFlow } from "../plots/flow.js";

/**
 * @param {HTMLInputElement[]} cells
 * @param {HTMLElement} outcome It is redrawn whenever the cells have been marked.
 */
export function startPracticeFlow(cells, outcome) {
  const [figure, place] = [document.getElementById("practice-flow"), document.getElementById("flow-place")];
  if (!figure || !(place instanceof HTMLInputElement)) return;

  const goTo = (/** @type {string} */ where) => {
    place.value = where;
    refresh(place);
  };
  for (const cell of cells) cell.addEventListener("focus", () => goTo(cell.name));
  outcome.addEventListener("htmx:after:settle", () => refresh(place));
  figure.addEventListener("htmx:after:settle", startFlow());

  /** Its controls say what they would change in a run's view. @param {EventTarget | null} target */
  function press(target) {
    const command = target instanceof Element && target.closest("[data-command]")?.getAttribute("data-command");
    if (!command) return;
    const { phase = figure?.querySelector(".flow")?.getAttribute("data-phase"), weight } = JSON.parse(command).changes;
    goTo([phase, ...(weight ?? [])].join(" "));
  }
  figure.addEventListener("click", ({ target }) => press(target));
  figure.addEventListener("keydown", (event) => {
    if (!(event.target instanceof SVGElement) || !["Enter", " "].includes(event.key)) return;
    event.preventDefault();
    press(event.target);
  });
}
