// Which run a page opens on. Usually it is the one that the server drew, but the browser may know better.
import "../lib/delivery.js";
import { hold, waiting } from "../lib/outbox.js";
import { runOfStep } from "../lib/places.js";
import { isLeading } from "../lib/seat.js";
import { inTab } from "../lib/storage.js";

const LONGEST_TRAIL = 4;
const holder = /** @type {HTMLElement | null} */ (document.querySelector("[data-run]"));
const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));

export const isReload = navigation?.type === "reload";
/** What the server drew: `run`, `stored`, `seen`, and on a lesson's page `step`. */
export const drawn = holder?.dataset ?? {};
/** The runs that this tab has shown on this page, the latest last. @type {string[]} */
let trail = (isReload && inTab.get("trail")) || [];

export function openingRun() {
  // A reload asks for the address as it was then, and the page may have moved to another run before it was replaced.
  if (trail.includes(drawn.run ?? "")) return trail.at(-1) ?? "";
  const asked = new URLSearchParams(location.search);
  // Before an audience a step opens as it was set up, and not as the lecturer left it in rehearsal.
  const resumes = !asked.has("run") && asked.get("present") !== "1" && !isLeading();
  return (drawn.step && resumes && runOfStep(drawn.step)) || drawn.run || "";
}

/** @param {string} run */
export function noteOnTrail(run) {
  trail = [...trail.filter((other) => other !== run), run].slice(-LONGEST_TRAIL);
  inTab.set("trail", trail);
}

/**
 * The commands for this run that an earlier page left unsent, held for this one. If several did, the last one's.
 * @param {string} run
 */
export function unsentCommands(run) {
  const here = waiting().filter(
    ({ path, context }) => path === `/runs/${run}/commands` && context?.step === drawn.step,
  );
  return here.filter(({ json }) => json.visit === here.at(-1)?.json.visit).map(hold);
}
