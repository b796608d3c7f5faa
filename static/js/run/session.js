// The page's session with its run. The document hears `halfplane:command` when one is given, `halfplane:frame` after
// each redraw, and `halfplane:ended` when Play can go no further.
import { noteInAddress } from "../lib/address.js";
import { sayIfOvertaken } from "../lib/delivery.js";
import { announce } from "../lib/events.js";
import { root } from "../lib/identity.js";
import { persist, refusalIn } from "../lib/network.js";
import * as outbox from "../lib/outbox.js";
import { forgetRun, noteShown, noteWork } from "../lib/places.js";
import { poll } from "../lib/polling.js";
import { keptSeat } from "../lib/seat.js";
import { clearProblem, showProblem } from "../lib/toast.js";
import { drawn, noteOnTrail, openingRun, unsentCommands } from "./opening.js";
import { panelsIn, redraw } from "./redraw.js";
import { createReel } from "./reel.js";
import { createSession } from "./sending.js";

/** @typedef {import("./sending.js").Command} Command */

const FOLLOWER_INTERVAL = 250;
const OWNER_INTERVAL = 1500;

export const pageName = () => (drawn().step ? "lesson" : "playground");

/** All that sending commands needs of the page. */
export const page = {
  announce,
  request: persist,
  forget: forgetRun,
  name: pageName,
  drawnRun: () => drawn().run ?? "",
  context: () => ({ step: drawn().step, classCode: keptSeat()?.student && keptSeat()?.code }),
  /** @type {(run: string | null) => void} */
  noteWork: (run) => noteWork(page.context(), run),
  /** @param {string} html */
  draw: (html) => redraw(panelsIn(html)),
  sayDeleted: () => showProblem("This run has been deleted."),
  /** Each one's name and key. @param {string} [leftOut] A selector. */
  panels(leftOut) {
    const panels = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-panel]"));
    return [...panels].filter((panel) => !(leftOut && panel.matches(leftOut))).map((panel) => panel.dataset);
  },
  /** @param {import("../lib/network.js").Reply} reply @param {import("./sending.js").Job} job */
  report(reply, { change, source }) {
    if (change && reply.response.ok) clearProblem();
    sayIfOvertaken(reply.response);
    if (!reply.response.ok) showProblem(refusalIn(reply).cause, source);
  },
  /** The address bar shows the run, with the link's options as they were. @param {string} run */
  adopt(run) {
    noteOnScreen(run);
    if (drawn().step) noteInAddress({ run });
    else noteInAddress({}, `${root}/runs/${run}${location.search}${location.hash}`);
  },
};

const reel = createReel({
  tick: () => new Promise(requestAnimationFrame),
  mayTrail: (id) => document.getElementById(id)?.matches("[data-slow], [data-secondary]"),
  draw: (panels) => redraw(panels).then(() => void announce("frame", { settled: false })),
});
const session = createSession(page, reel, outbox);
export const { currentRun, ownsRun, isIdle, whenIdle, waitingCommands, send, keepSending, switchTo } = session;

/** @param {string} run */
function noteOnScreen(run) {
  if ("isPrivate" in drawn()) return; // Its id opens a student's paper, and the computer may be shared.
  noteOnTrail(run);
  announce("shown", run);
  if (!drawn().step) noteShown(run);
}

/** Show what became of this run when the user changed it by another way than a command. @param {string} run */
export function carryOnIn(run) {
  announce("command");
  page.noteWork(run);
  return switchTo(run);
}

export async function startSession() {
  const run = openingRun();
  const isDrawn = run === drawn().run;
  noteOnScreen(run);
  const opening = { run, seen: isDrawn ? drawn().seen : undefined, isStored: drawn().stored === "True" };
  session.open(opening, unsentCommands(run));
  if (!isDrawn) {
    page.adopt(run);
    document.body.classList.add("arriving");
    await whenIdle();
    await session.refresh();
    document.body.classList.remove("arriving");
  }
  // A paper can frame ten figures, of which a student sees one or two.
  let isInSight = true;
  const watch = new IntersectionObserver((changes) => {
    for (const change of changes) isInSight = change.isIntersecting;
  });
  if ("isPrivate" in drawn()) watch.observe(document.body);
  poll(async () => {
    if (isInSight) await session.refreshIfStored();
    return ownsRun() ? OWNER_INTERVAL : FOLLOWER_INTERVAL;
  });
}
