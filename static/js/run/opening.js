// Which run a page opens on. Usually it is the one that the server drew, but the browser may know better.
import { inAddress } from "../lib/address.js";
import { hold, waiting } from "../lib/outbox.js";
import { runOfStep } from "../lib/places.js";
import { isLeading } from "../lib/seat.js";
import { inTab } from "../lib/storage.js";

const LONGEST_TRAIL = 4;
/** The runs that this tab has shown on this page, the latest last. @type {Set<string>} */
const trail = new Set();

export const isReload = () => Reflect.get(performance.getEntriesByType("navigation")[0] ?? {}, "type") === "reload";
/** What the server drew: `run`, `stored`, `seen`, and on a lesson's page `step`, `start` and `solution`. */
export const drawn = () => /** @type {HTMLElement | null} */ (document.querySelector("[data-run]"))?.dataset ?? {};

export function openingRun() {
  const { run = "", step } = drawn();
  for (const earlier of (isReload() && inTab.get("trail")) || []) trail.add(earlier);
  // A reload asks for the address as it was then, and the page may have moved to another run before it was replaced.
  if (trail.has(run)) return [...trail].at(-1) ?? "";
  // Before an audience a step opens as it was set up, and not as the lecturer left it in rehearsal.
  const resumes = inAddress("run") === null && inAddress("present") !== "1" && !isLeading();
  return (step && resumes && runOfStep(step)) || run;
}

/** @param {string} run */
export function noteOnTrail(run) {
  trail.delete(run);
  inTab.set("trail", [...trail.add(run)].slice(-LONGEST_TRAIL));
}

/**
 * The commands for this run that an earlier page left unsent, held for this one. If several did, the last one's.
 * @param {string} run
 */
export function unsentCommands(run) {
  const here = waiting().filter(
    ({ path, context }) => path === `/runs/${run}/commands` && context?.step === drawn().step,
  );
  return here.filter(({ json }) => json.visit === here.at(-1)?.json.visit).map(hold);
}
