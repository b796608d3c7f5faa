// The diagnosis in the status line. It is asked for apart from the frames, so Play never waits for it.
import { root } from "../lib/identity.js";
import { ask } from "../lib/network.js";
import { currentRun, send } from "../run/session.js";
import { setPlaying } from "../run/transport.js";

const STILL_FOR = 350;
// During Play it is asked for seldom: after this long, and once the run is this many times as old.
const PLAYING_INTERVAL = 2000;
const PLAYING_GROWTH = 1.5;
const LONGEST_RETRY = 15_000;

/** @typedef {{course: string, epoch: number, status: string}} Position A course lasts from one edit to the next. */

const box = document.getElementById("diagnosis");
/** Where the run stood when it was last asked about. @type {Position | null} */
let asked = null;
/** What the box's contents are about. @type {Position | null} */
let shown = null;
/** @type {AbortController | null} */
let request = null;
let calmSince = performance.now();
let failures = 0;
let timer = 0;

const isPlaying = () => document.body.classList.contains("playing");
const pause = () => Math.min(STILL_FOR * 3 ** failures, LONGEST_RETRY);

/** @returns {Position} */
function position() {
  const { epoch, status = "" } = document.getElementById("status")?.dataset ?? {};
  return { course: box?.dataset.course ?? "", epoch: Number(epoch), status };
}

/** @param {Position} now @param {Position | null} then */
const follows = (now, then) => then !== null && now.course === then.course && now.epoch >= then.epoch;

/** @param {Position} now */
function isDue(now) {
  if (!box || request || (!now.epoch && now.status === "running")) return false;
  if (!isPlaying()) return !asked || now.epoch !== asked.epoch || now.status !== asked.status;
  const hasGrown = now.epoch >= PLAYING_GROWTH * (asked?.epoch ?? 0);
  // A button is not replaced while it is being aimed at.
  return hasGrown && performance.now() - calmSince > Math.max(PLAYING_INTERVAL, pause()) && !box.matches(":hover");
}

/** This makes the browser lay the page out, so it is asked last. */
const isInSight = () =>
  !document.hidden && box?.parentElement?.offsetParent && getComputedStyle(box).display !== "none";

async function askIfDue() {
  const now = position();
  if (!isDue(now) || !isInSight()) return;
  const mine = new AbortController();
  request = mine;
  try {
    show(await ask(`${root}/runs/${currentRun()}/diagnosis`, { signal: mine.signal }), now);
    [asked, failures] = [now, 0];
  } catch {
    if (!mine.signal.aborted) failures += 1;
  }
  [request, calmSince] = [null, performance.now()];
  askSoon();
}

function askSoon() {
  clearTimeout(timer);
  timer = setTimeout(askIfDue, pause());
}

/** @param {string} html @param {Position} at */
function show(html, at) {
  if (!box || !follows(position(), at) || (!html && box.querySelector(".done"))) return;
  const reply = document.createRange().createContextualFragment(html);
  // The server may have been ahead of the page, by an edit from somewhere else.
  const isOurs = reply.querySelector("[data-course]")?.getAttribute("data-course") === at.course;
  box.replaceChildren(isOurs ? reply : "");
  shown = at;
  sayWhen();
}

function sayWhen() {
  const epoch = Number(box?.querySelector("[data-diagnosed]")?.getAttribute("data-diagnosed"));
  box?.querySelector(".when")?.toggleAttribute("hidden", epoch === position().epoch);
}

let last = position();

function onFrame() {
  const now = position();
  if (!follows(now, last)) {
    request?.abort();
    [asked, calmSince] = [null, performance.now()];
  }
  last = now;
  const isOutdated = box?.querySelector(".done") ? now.epoch !== shown?.epoch : false;
  if (shown && (isOutdated || !follows(now, shown))) {
    box?.replaceChildren();
    shown = null;
  }
  sayWhen();
  if (isPlaying()) askIfDue();
  askSoon();
}

/** @param {HTMLButtonElement} button */
async function applyCure(button) {
  const note = box?.querySelector("template")?.content;
  setPlaying(false);
  button.disabled = true;
  const isDone = await send(JSON.parse(button.dataset.cure ?? ""), { source: button });
  button.disabled = false;
  if (!isDone || !note) return;
  box?.replaceChildren(note);
  shown = position();
}

if (box) {
  document.addEventListener("halfplane:frame", onFrame);
  document.addEventListener("visibilitychange", askSoon);
  box.addEventListener("click", ({ target }) => {
    const button = target instanceof Element ? target.closest("button") : null;
    if (button?.id === "cure") applyCure(button);
    // On a narrow screen the working has to be brought into the sheet as well.
    const tab = document.querySelector('#sheet-tabs [data-tab="detail"][aria-pressed="false"]');
    if (button?.id === "see-layers" && tab instanceof HTMLElement) tab.click();
  });
  askSoon();
}
