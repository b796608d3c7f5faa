// A page's part in a class. A lecturer's page takes the class wherever it goes; a follower's goes where the class is.
// The run's own frames come through session.js, as for anyone who has its address.

import { runToLead, showUnsolved } from "../lessons/figure.js";
import { on } from "../lib/events.js";
import { root } from "../lib/identity.js";
import { leaveFor } from "../lib/navigation.js";
import { persist } from "../lib/network.js";
import { copiesIn, forgetRun } from "../lib/places.js";
import { poll } from "../lib/polling.js";
import { keepSeat, keptSeat } from "../lib/seat.js";
import { isReload } from "../run/opening.js";
import { currentRun, isIdle, ownsRun, pageName, switchTo, whenIdle } from "../run/session.js";
import { setPlaying } from "../run/transport.js";
import { answerOf, ask } from "./api.js";
import { closeDialogs, complain, showStanding, startBanner } from "./banner.js";
import { canAsk, pollHere, startPoll } from "./poll.js";

/**
 * @typedef {import("./api.js").ClassState} ClassState
 * @typedef {import("../lib/seat.js").Seat} Seat
 * @typedef {import("./api.js").Answer} Answer
 */

const POLL_INTERVAL = 1000;

const isTyping = () => {
  const field = document.activeElement;
  return field instanceof HTMLInputElement && field.type === "text" && field.value !== field.defaultValue;
};

export function startFollowing() {
  const page = pageName();
  let seat = keptSeat();
  /** @type {ClassState | null} */
  let state = null;
  let farewell = "";
  /** The run that the server last heard the lecturer's page to be at. */
  let reported = "";
  let isLeavingPage = false;
  let turns = Promise.resolve();
  let waiting = 0;

  /** @param {{run: string, page: string}} [place] */
  const isAt = (place) => place?.run === currentRun() && place.page === page;
  const hasNews = () => seat && !seat.student && reported !== runToLead();

  /** The student's latest copy or, if they are at one of their copies, the one before it. */
  function otherCopy() {
    const copies = seat?.student ? copiesIn(seat.code) : [];
    const here = seat?.isFollowing ? -1 : copies.findIndex(({ run }) => run === currentRun());
    const copy = here < 0 ? copies[0] : (copies[here + 1] ?? (here ? copies[0] : undefined));
    return copy && { ...copy, words: copy === copies[0] ? "My copy" : "Earlier copy" };
  }

  const showPoll = startPoll(() => seat && sit({ ...seat, hasAnswered: true }));
  function show() {
    // Kept with the seat, so that a reload gives nothing away while it waits for the server.
    if (seat && state && JSON.stringify(seat.poll) !== JSON.stringify(state.poll)) sit({ ...seat, poll: state.poll });
    const copy = otherCopy()?.words ?? null;
    showStanding({ seat, state, copy, farewell, canAsk: canAsk(seat), hasPoll: Boolean(pollHere(seat)) });
    showPoll(seat);
  }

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
    if (body?.field === "code") sit(null, "The class has ended. You can carry on here by yourself.");
    else if (["Authorization", "student"].includes(body?.field)) sit(null, cause);
    else if (!ok) complain(cause);
    return ok;
  }

  /**
   * @param {import("../lib/places.js").Place} place
   * @returns {Promise<boolean>} False if the run has gone, or the user did something here first.
   */
  async function goTo({ run, url }) {
    setPlaying(false);
    const address = new URL(url, location.href);
    const { pathname, searchParams } = address;
    if (pathname.startsWith(`${root}/runs/`) ? page === "playground" : pathname === location.pathname)
      return run === currentRun() || switchTo(run);
    // The address's options, such as Present, come along.
    for (const [name, value] of new URLSearchParams(location.search)) if (name !== "run") searchParams.set(name, value);
    isLeavingPage = await leaveFor(address.href, "replace");
    return isLeavingPage;
  }

  /** @param {ClassState} where */
  async function goWithTheClass(where) {
    if (!seat) return;
    const sentTo = { run: where.run, page: where.page };
    sit({ ...seat, isFollowing: Boolean(seat.student), hasAnswered: false, sentTo });
    if (await goTo(where)) reported = where.run;
  }

  function stopFollowing() {
    if (seat?.isFollowing || seat?.hasAnswered) sit({ ...seat, isFollowing: false, hasAnswered: false });
    show();
  }

  /**
   * A student who has come to where the class is by themselves, and has no work of their own on screen, is following.
   * So is one who left the class only to answer its poll, once it moves on.
   * @param {ClassState} where
   */
  function followsAgain(where) {
    const isSamePage = where.url.split("?")[0] === location.pathname;
    if (seat?.hasAnswered && !isSamePage) return true;
    const isAtTheStepsStart = currentRun().startsWith("lesson.") && isSamePage;
    const isShown = where.projector?.student === seat?.student?.id && !where.adapted;
    return isAtTheStepsStart || (isAt(where) && !ownsRun() && !isShown);
  }

  /** Tell the server where the lecturer's page is, which moves the class. */
  async function report() {
    if (!seat || !hasNews()) return;
    reported = runToLead();
    const answer = await ask("PUT", `/${seat.code}/run`, { run: reported, page });
    if (isAccepted(answer)) state = answer.body;
  }

  async function catchUp() {
    if (!seat) return;
    const before = state;
    const headers = before ? { "If-None-Match": `"${before.revision}"` } : undefined;
    const address = `${root}/classes/${seat.code}/state${seat.student ? `?student=${seat.student.id}` : ""}`;
    const answer = answerOf(await persist(address, { headers, prompt: true }));
    // Another worker may answer from a moment ago.
    if (answer.status !== 304 && isAccepted(answer) && answer.body.revision > (before?.revision ?? 0))
      state = answer.body;
    if (!seat || !state) return;
    if (seat.student) {
      if (isIdle() && !isTyping() && (seat.isFollowing ? !isAt(state) : followsAgain(state)))
        await goWithTheClass(state);
    } else if (before && before.url !== state.url && !hasNews()) {
      await goWithTheClass(state); // It was moved from the wall in another tab, or by a program.
    }
  }

  /** @param {string} method @param {string} path */
  async function lead(method, path) {
    await showUnsolved();
    const answer = await ask(method, path, { run: runToLead(), page });
    if (!answer.ok) return complain(answer.cause);
    sit({ code: answer.body.code });
    [state, reported] = [answer.body, answer.body.run];
  }

  /** @param {ClassState} where */
  async function project(where) {
    closeDialogs();
    state = where;
    await goWithTheClass(where);
  }

  /**
   * The page goes by the reply, since another worker may not know of the change for a moment.
   * @param {string} method @param {string} path
   */
  async function changePoll(method, path = "") {
    const answer = await ask(method, `/${seat?.code}/poll${path}`);
    if (!isAccepted(answer) || !state) return;
    const { id, lesson, phase } = answer.body ?? {};
    state = { ...state, revision: state.revision + 1, poll: id ? { id, lesson, phase } : null };
  }

  /** By the `data-class` of a button. @type {Record<string, (value: string) => unknown>} */
  const ACTIONS = {
    start: () => seat || lead("POST", ""),
    "carry-on": (code) => lead("PUT", `/${code}/run`),
    async end() {
      if (!seat || !confirm("End the class? Its code will stop working, and its nicknames will be deleted.")) return;
      if (!isAccepted(await ask("DELETE", `/${seat.code}`))) return;
      sit(null);
    },
    invite: () => closeDialogs("class-invitation"),
    wall: () => closeDialogs("class-wall"),
    async ask() {
      if (state?.projector) await ACTIONS["come-back"]("");
      await showUnsolved();
      await report();
      await changePoll("POST");
    },
    poll: (change) => changePoll("POST", `/${change}`),
    results: () => closeDialogs("poll-results"),
    "end-poll": () => changePoll("DELETE"),
    async "come-back"() {
      const answer = await ask("DELETE", `/${seat?.code}/projector`);
      if (isAccepted(answer)) await project(answer.body);
    },
    async follow() {
      // What they have done is saved first, and becomes My copy.
      setPlaying(false);
      await whenIdle();
      await catchUp();
      if (state) await goWithTheClass(state);
    },
    async resume() {
      const copy = otherCopy();
      if (!seat || !copy) return;
      if ((await persist(`${root}/runs/${copy.run}/frame`)).response.status === 404) {
        forgetRun(copy.run);
        return complain("That copy has been deleted.");
      }
      stopFollowing();
      await goTo(copy);
    },
    async leave() {
      if (!seat?.student || !confirm("Leave the class? Your nickname will be deleted. Your work stays yours.")) return;
      await ask("DELETE", `/${seat.code}/students/${seat.student.id}`);
      sit(null);
    },
    dismiss: () => sit(null),
  };

  startBanner();
  document.addEventListener("click", ({ target }) => {
    const button = target instanceof Element ? target.closest("button") : null;
    const action = ACTIONS[button?.dataset.class ?? ""];
    if (!button || !action) return;
    complain("");
    inTurn(() => action(button.value));
  });
  on("projected", (where) => inTurn(() => project(where)));
  on("frame", () => {
    if (hasNews() && !waiting) inTurn(report);
  });
  on("command", stopFollowing);
  on("contact", show);
  // A page that the browser kept for its Back button would carry on from what it knew then.
  addEventListener("pageshow", (event) => event.persisted && keptSeat() && location.reload());

  // Opening some other page is leaving the class. A reload is not, though it may ask for the place before the last move.
  if (!isReload() && !isAt(seat?.sentTo)) stopFollowing();
  show();
  poll(() => {
    if (seat && !waiting) inTurn(() => report().then(catchUp));
    return POLL_INTERVAL;
  });
}
