// Where the student's work is: their present run, their copy of each lesson step, and their copies in each class.
import { inAddress } from "./address.js";
import { root } from "./identity.js";
import { post } from "./outbox.js";
import { inBrowser, inTab } from "./storage.js";

/**
 * @typedef {{run: string, url: string}} Place
 * @typedef {{step?: string, classCode?: string}} Context The lesson step and the class in which a command was given.
 */

export const FRESH_START = "preset.welcome";
const MOST_COPIES = 10;
/** Play changes a run many times a second, and it is noted once. */
const noted = { work: "" };

/** The run that the playground last showed in this tab, or else last changed in any. @returns {string | null} */
export const presentRun = () => inTab.get("run") ?? inBrowser.get("run");
/** @type {(step: string) => string | null} */
export const runOfStep = (step) => inBrowser.get(`step.${step}`);
/** @type {(step: string, run: string) => unknown} */
export const noteRunOfStep = (step, run) => inBrowser.set(`step.${step}`, run);
/** The latest first. @type {(classCode: string) => Place[]} */
export const copiesIn = (classCode) => inBrowser.get(`copies.${classCode}`) ?? [];

/** The first page, or the copy of it that was made by only looking. @param {string | null} run */
const isFreshStart = (run) => run === FRESH_START || (run !== null && run === inTab.get("looked"));

/** @param {string} run On the playground. */
export function noteShown(run) {
  if (!isFreshStart(run)) inTab.set("run", run);
  pointLinks(run);
}

/**
 * The run that a command changed. Only looking, at another panel for instance, also makes a copy, but that one must
 * not take the place of the student's work.
 * @param {Response} response
 */
export const workedOn = ({ headers }) => (headers.get("X-Worked") === "true" ? headers.get("X-Run") : null);

/**
 * @param {Context} context
 * @param {string | null} run
 */
export function noteWork({ step, classCode }, run) {
  if (!run || noted.work === `${run} ${classCode}`) return;
  noted.work = `${run} ${classCode}`;
  if (isFreshStart(run)) {
    inTab.remove("looked");
    noteShown(run);
  }
  if (step) noteRunOfStep(step, run);
  else inBrowser.set("run", run);
  if (classCode) noteCopy(classCode, { run, url: root + (step ? `/lessons/${step}?run=${run}` : `/runs/${run}`) });
}

/**
 * It becomes My copy, and goes on the wall.
 * @param {string} classCode
 * @param {Place} copy
 */
export function noteCopy(classCode, copy) {
  const others = copiesIn(classCode).filter(({ run }) => run !== copy.run);
  inBrowser.set(`copies.${classCode}`, [copy, ...others].slice(0, MOST_COPIES));
  const path = `/api/v1/classes/${classCode}/me/run`;
  post({ method: "PUT", path, json: { run: copy.run }, isMinor: true });
}

/** @param {{change: import("./outbox.js").Change, response: Response}} delivery */
export function noteDelivery({ change, response }) {
  if (!change.json.command) return;
  noteWork(change.context ?? {}, workedOn(response));
  // A command left over from the playground may have made a copy of the run that this tab remembers.
  const copy = response.headers.get("X-Run");
  if (copy && !workedOn(response) && change.path === `/runs/${FRESH_START}/commands` && copy !== inBrowser.get("run"))
    inTab.set("looked", copy);
  if (copy && !change.context?.step && change.path === `/runs/${inTab.get("run")}/commands`) inTab.set("run", copy);
  if (!document.body.classList.contains("playground")) pointLinks();
}

/** @param {string} run One that has been deleted. */
export function forgetRun(run) {
  if (inTab.get("run") === run) inTab.remove("run");
  for (const name of ["run", ...inBrowser.namesFrom("step.")]) if (inBrowser.get(name) === run) inBrowser.remove(name);
  for (const name of inBrowser.namesFrom("copies.")) {
    const others = /** @type {Place[]} */ (inBrowser.get(name)).filter((copy) => copy.run !== run);
    inBrowser.set(name, others);
  }
  pointLinks();
}

/** @param {string | null} [run] */
export function pointLinks(run = runInTheAddress() ?? presentRun()) {
  const home = isFreshStart(run) ? presentRun() : run;
  for (const link of document.querySelectorAll("a[data-to-run]"))
    link.setAttribute("href", home ? `${root}/runs/${home}` : `${root}/`);
  for (const link of document.querySelectorAll("a[data-with-run]"))
    if (link instanceof HTMLAnchorElement) link.search = run ? `?run=${run}` : "";
}

/** The one that an experiment is run on. */
function runInTheAddress() {
  const run = location.pathname.startsWith(`${root}/experiments`) && inAddress("run");
  return run ? encodeURIComponent(run) : null;
}
