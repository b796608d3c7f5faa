// A page's part in a class. A lecturer's page takes the class wherever it goes; a follower's goes where the class is.
// The run's own frames come through session.js, as for anyone who has its address.
import { closeDialogs, complain, showStanding } from "./classroom_banner.js";
import { answerOf, ask, element, keepSeat, keptSeat } from "./classroom_line.js";
import { watchWall } from "./classroom_wall.js";
import { kept, root } from "./identity.js";
import { persist } from "./network.js";
import { currentRun, isIdle, ownsRun, switchTo } from "./session.js";
import { setPlaying } from "./transport.js";

/**
 * @typedef {import("./classroom_line.js").ClassState} ClassState
 * @typedef {import("./classroom_line.js").Seat} Seat
 * @typedef {import("./classroom_line.js").Answer} Answer
 */

const POLL_INTERVAL = 1000;
const page = document.body.classList.contains("playground") ? "playground" : "lesson";

let seat = keptSeat();
/** @type {ClassState | null} */
let state = null;
let farewell = "";
/** The run that the server last heard this page to be at. */
let reported = "";
let isLeavingPage = false;
let turns = Promise.resolve();
let waiting = 0;

/** @param {{run: string, page: string}} [place] */
const isAt = (place) => place?.run === currentRun() && place.page === page;
const isFollowing = () => isAt(seat?.sentTo);
const hasNews = () => seat && reported !== currentRun() && (!seat.student || (ownsRun() && !isFollowing()));
const show = () => showStanding({ seat, state, isFollowing: isFollowing(), farewell });

/**
 * One thing at a time, so that an old answer never undoes a newer move.
 * @param {() => unknown} task
 */
function inTurn(task) {
  waiting += 1;
  turns = turns
    .then(async () => {
      if (!isLeavingPage) await task();
      if (!isLeavingPage) show();
    })
    .catch(reportError)
    .finally(() => {
      waiting -= 1;
    });
}

/** @param {Seat | null} next */
function sit(next, words = "") {
  if (next?.code !== seat?.code) [state, reported] = [null, ""];
  [seat, farewell] = [next, words];
  keepSeat(seat);
}

/** @param {Answer} answer */
function isAccepted({ ok, body, cause }) {
  if (body?.field === "code") {
    if (kept("taught") === seat?.code) kept("taught", "");
    sit(null, "The class has ended. You can carry on here by yourself.");
  } else if (body?.field === "Authorization") sit(null, cause);
  else if (!ok) complain(cause);
  return ok;
}

/** @param {import("./classroom_line.js").Place} place */
async function goTo({ run, url }) {
  setPlaying(false);
  const address = new URL(url, location.href);
  const { pathname, searchParams } = address;
  if (pathname.startsWith(`${root}/runs/`) ? page === "playground" : pathname === location.pathname) {
    if (run !== currentRun()) await switchTo(run);
  } else {
    // The address's options, such as Present, come along.
    for (const [name, value] of new URLSearchParams(location.search)) if (name !== "run") searchParams.set(name, value);
    isLeavingPage = true;
    location.replace(address);
  }
}

/** @param {ClassState} where */
async function goWithTheClass(where) {
  if (!seat) return;
  sit({ ...seat, sentTo: { run: where.run, page: where.page } });
  if (!seat.student) reported = where.run;
  await goTo(where);
}

/** Tell the server where this page is: that moves the class, or a student's picture on the wall. */
async function report() {
  if (!seat || !hasNews()) return;
  const run = currentRun();
  reported = run;
  if (seat.student) {
    sit({ ...seat, copy: { run, url: location.pathname + location.search } });
    isAccepted(await ask("PUT", `/${seat.code}/me/run`, { run }));
  } else {
    const answer = await ask("PUT", `/${seat.code}/run`, { run, page });
    if (isAccepted(answer)) state = answer.body;
  }
}

async function poll() {
  if (!seat) return;
  const before = state;
  const headers = before ? { "If-None-Match": `"${before.revision}"` } : undefined;
  const answer = answerOf(await persist(`${root}/classes/${seat.code}/state`, { headers }));
  // Another worker may answer from a moment ago.
  if (answer.status !== 304 && isAccepted(answer) && answer.body.revision > (before?.revision ?? 0))
    state = answer.body;
  if (!seat || !state) return;
  if (seat.student) {
    // A command on its way is about to give them a copy, which going now would take from them.
    if (isFollowing() && !isAt(state) && isIdle()) await goWithTheClass(state);
  } else if (before && before.url !== state.url && !hasNews()) {
    await goWithTheClass(state); // It was moved from the wall in another tab, or by a program.
  }
}

/** @param {Answer} answer */
function lead(answer) {
  if (!answer.ok) return complain(answer.cause);
  sit({ code: answer.body.code });
  [state, reported] = [answer.body, answer.body.run];
  kept("taught", answer.body.code);
}

/** @param {ClassState} where */
async function project(where) {
  closeDialogs();
  state = where;
  await goWithTheClass(where);
}

/** By the `data-class` of a button. @type {Record<string, () => unknown>} */
const ACTIONS = {
  start: async () => seat || lead(await ask("POST", "", { run: currentRun(), page })),
  async "carry-on"() {
    const answer = await ask("PUT", `/${kept("taught")}/run`, { run: currentRun(), page });
    if (answer.body?.field === "code") kept("taught", "");
    lead(answer);
  },
  async end() {
    if (!seat || !confirm("End the class? Its code will stop working, and its nicknames will be deleted.")) return;
    if (!isAccepted(await ask("DELETE", `/${seat.code}`))) return;
    kept("taught", "");
    sit(null);
  },
  invite: () => closeDialogs("class-invitation"),
  wall() {
    closeDialogs("class-wall");
    if (seat) watchWall(seat.code, () => element("class-wall").hasAttribute("open"));
  },
  async "come-back"() {
    const answer = await ask("DELETE", `/${seat?.code}/projector`);
    if (isAccepted(answer)) await project(answer.body);
  },
  async follow() {
    await report();
    await poll();
    if (state) await goWithTheClass(state);
  },
  async resume() {
    if (!seat?.copy) return;
    const { copy } = seat;
    sit({ ...seat, sentTo: undefined });
    await goTo(copy);
  },
  async leave() {
    if (!seat?.student || !confirm("Leave the class? Your nickname will be deleted. Your work stays yours.")) return;
    await ask("DELETE", `/${seat.code}/students/${seat.student.id}`);
    sit(null);
  },
  dismiss: () => sit(null),
};

document.addEventListener("click", ({ target }) => {
  const name = target instanceof Element ? target.closest("button[data-class]")?.getAttribute("data-class") : null;
  const action = ACTIONS[name ?? ""];
  if (!action) return;
  complain("");
  inTurn(action);
});
document.addEventListener("halfplane:projected", (event) =>
  inTurn(() => project(/** @type {CustomEvent} */ (event).detail)),
);
document.addEventListener("halfplane:frame", () => {
  if (hasNews() && !waiting) inTurn(report);
});
// A page that the browser kept for its Back button would carry on from what it knew then.
addEventListener("pageshow", (event) => event.persisted && keptSeat() && location.reload());

function keepUp() {
  if (!seat || waiting || document.hidden) return;
  inTurn(async () => {
    await report();
    await poll();
  });
}

show();
keepUp();
setInterval(keepUp, POLL_INTERVAL);
document.addEventListener("visibilitychange", keepUp);
