// A page's requests on a site. They wait until there is an engine, and heavy ones go to this tab's background worker,
// so that the service worker is always free for Step and Pause.
import { root } from "../lib/identity.js";
import { HEAVY, MAY_MOVE } from "./build.js";
import { askedBy, responseOf } from "./messages.js";
import { betweenTakeovers } from "./takeover.js";

/** What the run on screen is waiting for must never queue behind a diagnosis. */
const STAYING = /\/runs\/[^/]+\/(commands|frame|preview)$/;
const BUSY = 503;
/** A second Python holds about 200 MB. */
const IDLE_MILLISECONDS = 60_000;

export function createBackground() {
  /** @type {Worker | null} */
  let worker = null;
  /** @type {Promise<unknown>} */
  let turn = Promise.resolve();
  let idling = 0;
  let isOutdated = false;

  function stop() {
    worker?.terminate();
    [worker, isOutdated] = [null, false];
  }

  /** @param {import("./messages.js").Asked | null} asked @returns {Promise<import("./messages.js").Answered | null>} */
  async function exchange(asked) {
    clearTimeout(idling);
    if (isOutdated) stop();
    worker ??= new Worker(`${root}/background.js`, { type: "module" });
    const present = worker;
    const answered = await new Promise((resolve) => {
      present.onmessage = ({ data }) => resolve(data);
      present.onerror = () => resolve(null);
      present.postMessage(asked);
    });
    if (answered) idling = setTimeout(stop, IDLE_MILLISECONDS);
    else stop();
    return answered;
  }

  /** @param {import("./messages.js").Asked | null} asked @param {AbortSignal} [signal] */
  function answer(asked, signal) {
    const answered = turn.then(() => (signal?.aborted ? null : exchange(asked)));
    turn = answered;
    return answered;
  }

  function noteNewBuild() {
    isOutdated = true;
  }

  return { answer, noteNewBuild };
}

/** @type {<T>(work: Promise<T>, signal: AbortSignal) => Promise<T>} */
const unlessAborted = (work, signal) =>
  new Promise((resolve, reject) => {
    signal.throwIfAborted();
    signal.addEventListener("abort", () => reject(signal.reason));
    work.then(resolve, reject);
  });

/** With no connection to lose, a late reply is still coming: the engine is being fetched, or is busy. @param {AbortSignal} signal */
function withoutTimeLimit(signal) {
  const patient = new AbortController();
  const passOn = () => signal.reason.name === "TimeoutError" || patient.abort(signal.reason);
  if (signal.aborted) passOn();
  else signal.addEventListener("abort", passOn);
  return patient.signal;
}

/**
 * @param {Promise<unknown>} whenReady
 * @param {ReturnType<typeof createBackground>} background
 */
export function routeRequests(whenReady, background) {
  const sendNow = globalThis.fetch;
  /** @param {Request} request A page that is closing has no time to wait for a lock. */
  const send = (request) =>
    request.keepalive ? sendNow(request) : betweenTakeovers(root, () => sendNow(request), request.signal);
  globalThis.fetch = async (address, options) => {
    const signal = options?.signal && withoutTimeLimit(options.signal);
    const request = new Request(address, { ...options, signal });
    const { origin, pathname } = new URL(request.url);
    if (origin !== location.origin || pathname.startsWith(`${root}/static/`)) return sendNow(request);
    // There is no connection to lose, however busy the engine is.
    if (pathname === `${root}/healthz`) return new Response('{"status":"ok"}', { headers: { "X-Halfplane": "1" } });
    await unlessAborted(whenReady, request.signal);
    if (STAYING.test(pathname)) return send(request);

    const attempt = request.clone();
    attempt.headers.set(MAY_MOVE, "1");
    const response = await send(attempt);
    if (response.status !== HEAVY) return response;
    const moved = background.answer(await askedBy(request.clone()), request.signal);
    const answered = await unlessAborted(moved, request.signal);
    // It could not start, or other tabs kept saving first. In the service worker nobody can overtake it.
    if (!answered || answered.status === BUSY) return send(request);
    return responseOf(answered, request.url);
  };
}
