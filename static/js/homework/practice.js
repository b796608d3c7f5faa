// A practice problem. The server marks it, and only the browser remembers it.
import { byId } from "../lib/dialogs.js";
import { refresh } from "../lib/htmx.js";
import { Cells } from "./cells.js";
import { startPracticeFlow } from "./flow.js";
import { startHints } from "./hints.js";
import { attempts, remember } from "./practice_memory.js";

const address = location.pathname + location.search;
const kind = /** @type {HTMLElement} */ (document.querySelector(".exercise")).dataset.kind ?? "";
const outcome = byId("outcome");
const cells = new Cells();

for (const cell of cells.all) {
  cell.addEventListener("input", () => {
    remember({ address, kind, answers: cells.typed(), isSolved: false });
    // So any marks that come are for what the cells hold.
    outcome.dispatchEvent(new Event("htmx:abort"));
  });
}
outcome.addEventListener("htmx:after:settle", () => {
  const [verdict, answers] = [byId("verdict"), cells.typed()];
  cells.showResult(JSON.parse(verdict.dataset.result ?? ""), answers);
  if (verdict.matches(".solved")) remember({ address, kind, answers, isSolved: true });
});

/** From an earlier visit, or from another tab, whose answers this one would otherwise overwrite. */
function takeInRemembered() {
  const { answers } = attempts().find((attempt) => attempt.address === address) ?? {};
  if (!answers || JSON.stringify(answers) === JSON.stringify(cells.typed())) return;
  cells.fillIn(Object.fromEntries(cells.all.map(({ name }) => [name, answers[name] ?? ""])));
  refresh(outcome);
}

addEventListener("storage", takeInRemembered);
addEventListener("pageshow", takeInRemembered);
cells.takeTyping();
takeInRemembered();
startHints(cells.all);
startPracticeFlow(cells.all, outcome);
