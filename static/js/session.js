// The page's line to its run. Commands go one at a time and in order, so no click is lost or overtaken.
// The document hears `halfplane:frame` after each redraw, and `halfplane:ended` when Play can go no further.
import { htmx } from "./htmx.js";
import { authorization, randomToken, root } from "./identity.js";
import { persist, wait } from "./network.js";
import { clearProblem, showProblem } from "./problem.js";

/**
 * @typedef {{do: string, [field: string]: unknown}} Command
 * @typedef {object} Options
 * @property {Element | null} [source] The control that a refusal is shown beside.
 * @property {string} [gesture] Commands of one gesture are one edit, and a waiting one gives way to the next.
 * @property {boolean} [paced] A frame of Play: it is painted in time with the display.
 * @typedef {Options & {command: Command, done?: (accepted: boolean) => void, eager?: boolean}} Job
 *   An eager job is a frame of Play that wants the next to follow at once.
 */

const holder = /** @type {HTMLElement | null} */ (document.querySelector("[data-run]"));
const SLOW_PANEL_INTERVAL = 250;
const FOLLOWER_INTERVAL = 250;
const OWNER_INTERVAL = 2000;
// When replies come further apart than this, Play asks for several frames in each (app/web/burst.py).
const SLOWEST_FRAME = 85;
const LONGEST_BURST = 6;
const BETWEEN_FRAMES = "<!--next frame-->";

let run = holder?.dataset.run ?? "";
let visit = randomToken();
let isStored = holder?.dataset.stored === "True";
let owns = false;
let revision = "";
let slowPanelsAskedAt = 0;
let isSending = false;
let commandsSent = 0;
let roundTrip = 0;
/** Counts the user's commands and pauses, any of which cuts a burst short. */
let interruptions = 0;
/** @type {Job[]} */
const queue = [];
/** Keys of panels that have arrived but are not painted yet. @type {Record<string, string>} */
let arriving = {};
/** @type {() => Job | null} */
let feed = () => null;

export const currentRun = () => run;
export const ownsRun = () => owns;
export const isIdle = () => !isSending;

/**
 * @param {Command} command
 * @param {Options} [options]
 * @returns {Promise<boolean>} Whether it was accepted, once the page shows the result.
 */
export function send(command, options = {}) {
  return new Promise((done) => {
    if (options.gesture && queue.at(-1)?.gesture === options.gesture) queue.pop()?.done?.(true);
    queue.push({ ...options, command, done });
    interruptions += 1;
    pump();
  });
}

/**
 * Whenever nothing else is waiting, send what `source` gives. That is how Play keeps one frame in flight.
 * @param {() => Job | null} source
 */
export function keepSending(source) {
  feed = source;
  interruptions += 1;
  pump();
}

/**
 * Show another run on this page, such as the one that a copy was made from.
 * @param {string} id
 */
export async function switchTo(id) {
  while (isSending) await wait(20);
  visit = randomToken();
  revision = "";
  adopt(id);
  await refresh();
}

function heldPanels(withSlow = true) {
  const panels = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-panel]"));
  const wanted = [...panels].filter((panel) => withSlow || !("slow" in panel.dataset));
  return Object.fromEntries(wanted.map(({ dataset: { panel = "", key } }) => [panel, arriving[panel] ?? key]));
}

function launch() {
  const fed = queue.length ? null : feed();
  /** @type {Job | undefined} */
  const job = fed ? { ...fed, paced: true } : queue.shift();
  if (!job) return null;
  const withSlow = !job.paced || performance.now() - slowPanelsAskedAt > SLOW_PANEL_INTERVAL;
  if (withSlow) slowPanelsAskedAt = performance.now();
  commandsSent += 1;
  const body = {
    command: job.command,
    id: randomToken(),
    visit,
    gesture: job.gesture,
    playing: job.paced,
    burst: job.eager ? Math.min(Math.floor(roundTrip / SLOWEST_FRAME) + 1, LONGEST_BURST) : 1,
    panels: heldPanels(withSlow),
  };
  const headers = { ...authorization, "Content-Type": "application/json" };
  const sentAt = performance.now();
  const reply = persist(`${root}/runs/${run}/commands`, { method: "POST", headers, body: JSON.stringify(body) });
  reply.then(() => {
    roundTrip = performance.now() - sentAt;
  });
  return { job, reply, interruptions };
}

async function pump() {
  if (isSending) return;
  isSending = true;
  let flight = launch();
  let skippedPanels = false;
  while (flight) {
    const { job, interruptions: before } = flight;
    const { response, text } = await flight.reply;
    if (response.ok) take(response);
    else refuse(job, text);
    if (job.paced && response.headers.get("X-Status") !== "running")
      document.dispatchEvent(new Event("halfplane:ended"));
    // A long way back is covered in slices, each laying checkpoints for the next.
    const goesOn = response.headers.get("X-Arrived") === "false" && isReturn(job.command) && !queue.length;
    if (goesOn) queue.push(job);
    flight = launch();
    const frames = response.ok ? text.split(BETWEEN_FRAMES) : [""];
    const interval = Math.min(roundTrip / frames.length, 2 * SLOWEST_FRAME);
    const last = frames.pop() ?? "";
    for (const frame of frames) {
      const shown = interruptions === before && wait(interval);
      await swap(frame);
      await shown;
    }
    if (job.paced) await new Promise(requestAnimationFrame);
    else if (response.ok) clearProblem();
    await paint(last, !queue.length && (!flight || (flight.job.paced === true && !job.paced)));
    if (!goesOn) job.done?.(response.ok);
    skippedPanels = job.paced === true;
    flight ??= launch();
  }
  isSending = false;
  if (skippedPanels) await refresh(true);
}

/** @param {Command} command */
const isReturn = (command) =>
  (command.do === "seek" && !command.snap) || (command.do === "step" && Number(command.count) < 0);

/** @param {Response} response */
function take({ headers }) {
  const keys = (headers.get("X-Keys") ?? "").split(",").filter(Boolean);
  arriving = Object.fromEntries(keys.map((pair) => pair.split(":")));
  revision = headers.get("ETag") ?? "";
  owns = headers.get("X-Owner") === "true";
  isStored = headers.has("X-Run");
  adopt(headers.get("X-Run") ?? run);
}

/** The address bar shows the run, with the link's options as they were. @param {string} id */
function adopt(id) {
  if (id === run) return;
  run = id;
  const address = new URL(location.href);
  if (document.body.classList.contains("playground")) address.pathname = `${root}/runs/${id}`;
  else address.searchParams.set("run", id);
  history.replaceState(null, "", address);
}

/**
 * @param {Job} job
 * @param {string} text
 */
function refuse(job, text) {
  let cause = "The server could not do that. Nothing was changed.";
  try {
    cause = JSON.parse(text).cause ?? cause;
  } catch {
    // Not our JSON: a proxy answered.
  }
  showProblem(cause, job.source);
}

/** @param {string} text */
async function swap(text) {
  if (text) await htmx.swap({ text, sourceElement: document.body, target: document.body, swap: "none" });
}

/**
 * @param {string} text
 * @param {boolean} settled No command of the user is on its way, so controls may be put back to the run's values.
 */
async function paint(text, settled) {
  await swap(text);
  arriving = {};
  document.dispatchEvent(new CustomEvent("halfplane:frame", { detail: { settled } }));
}

/** Catch up with changes made elsewhere: by the run's owner, another tab or a program. */
export async function refresh(evenIfUnchanged = false) {
  const [asked, sentBefore] = [run, commandsSent];
  const panels = Object.entries(heldPanels()).map((pair) => pair.join(":"));
  const headers = { ...authorization, ...(revision && !evenIfUnchanged ? { "If-None-Match": revision } : {}) };
  const { response, text } = await persist(`${root}/runs/${run}/frame?panels=${panels.join(",")}`, { headers });
  if (response.status !== 200 || asked !== run || sentBefore !== commandsSent) return;
  take(response);
  await paint(text, true);
}

async function follow() {
  for (;;) {
    if (isStored && !isSending && !document.hidden) await refresh();
    await wait(owns ? OWNER_INTERVAL : FOLLOWER_INTERVAL);
  }
}

if (holder) follow();
