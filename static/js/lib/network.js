// Every request to the server, with the browser's key. `persist` waits out a failure and `once` reports it.
// Both wait their turn at a busy server. Neither hands on a page that a proxy wrote.
import { isInContact, isOurs, noteTrouble, probe } from "./contact.js";
import { ownKey } from "./identity.js";
import { poll } from "./polling.js";
import { notePlace } from "./queue.js";

const BUSY = 503;
/** What a proxy may say of the request itself, and would say again. */
const TOO_LARGE = [413, 414, 431];
const LONGEST_PAUSE = 2000;
const PROBE_INTERVAL = 750;
/** For a reply to begin, with a millisecond more for each byte sent: an upload may crawl at 1 KB a second. */
const PATIENCE = 30_000;
const PROMPT_PATIENCE = 3000;
const SMALL_BODY = 16_000;

/**
 * @typedef {RequestInit & {json?: unknown, prompt?: boolean, unbidden?: boolean}} Options
 *   `json` is the body. A `prompt` request costs the server nothing, so one that takes seconds has been lost.
 *   Nobody asked for an `unbidden` one, so nobody is shown its place in a queue.
 * @typedef {{response: Response, text: string}} Reply
 */

/** @param {number} milliseconds */
const wait = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** @param {RequestInit["body"]} body */
const sizeOf = (body) => (body instanceof Blob ? body.size : String(body ?? "").length);

/**
 * One try. While it is unanswered the server is probed, so that lost contact shows long before the try is given up.
 * @param {string} url
 * @param {Options} options
 * @param {number} tries How many came before. Each is given longer than the last.
 * @param {boolean} wasLost Whether it is sent when contact is known to be lost.
 * @returns {Promise<Reply | null>} Null if no answer came from Halfplane.
 */
async function attempt(url, { json, prompt, signal, ...options }, tries = 0, wasLost = false) {
  const body = json === undefined ? options.body : JSON.stringify(json);
  const type = json === undefined ? undefined : { "Content-Type": "application/json" };
  const connection = new AbortController();
  const hangUp = () => connection.abort();
  const timeOut = () => connection.abort(new DOMException("No reply began in time.", "TimeoutError"));
  const timer = setTimeout(timeOut, ((prompt ? PROMPT_PATIENCE : PATIENCE) + sizeOf(body)) * Math.min(tries + 1, 4));
  let isOver = false;

  async function watch() {
    const isReachable = !isOver && (await probe());
    if (isOver) return null;
    noteTrouble(connection, !isReachable);
    // It probably went down with the connection, and if it is small, sending it again is quicker than finding out.
    if (wasLost && isReachable && sizeOf(body) < SMALL_BODY) hangUp();
    wasLost = !isReachable;
    return PROBE_INTERVAL;
  }

  signal?.throwIfAborted();
  signal?.addEventListener("abort", hangUp);
  const watcher = setTimeout(poll, PROBE_INTERVAL, watch);
  try {
    const headers = { Authorization: `Bearer ${ownKey()}`, ...type, ...options.headers };
    const response = await fetch(url, { ...options, headers, body, signal: connection.signal });
    clearTimeout(timer);
    if (isOurs(response)) return { response, text: await response.text() };
    const cause = "It is too large for the proxy in front of the server. Nothing was changed.";
    return TOO_LARGE.includes(response.status) ? { response, text: JSON.stringify({ cause }) } : null;
  } catch {
    signal?.throwIfAborted();
    return null;
  } finally {
    isOver = true;
    clearTimeout(watcher);
    clearTimeout(timer);
    signal?.removeEventListener("abort", hangUp);
    // Later, so that the notice does not blink between this try and the next.
    setTimeout(() => noteTrouble(connection, false));
  }
}

/**
 * One try, for as long as it stands in the server's queue. The server had not begun on it, so any request may be repeated.
 * @type {typeof attempt}
 */
async function inTurn(url, { unbidden, ...options }, tries, wasLost) {
  if (unbidden) return attempt(url, options, tries, wasLost);
  const [request, began] = [Symbol(url), performance.now()];
  try {
    for (let waited = 0; ; waited = Math.ceil(performance.now() - began)) {
      const headers = { ...options.headers, "X-Waited": String(waited) };
      const reply = await attempt(url, { ...options, headers }, tries, wasLost && !waited);
      const ahead = reply?.response.headers.get("X-Ahead");
      if (!ahead) return reply;
      notePlace(request, Number(ahead));
      await wait(1000 * Number(reply?.response.headers.get("Retry-After")) * (1 + Math.random() / 2));
    }
  } finally {
    notePlace(request, null);
  }
}

/**
 * Ask until Halfplane answers, if only to refuse. For requests that are safe to repeat.
 * @param {string} url
 * @param {Options} [options]
 * @returns {Promise<Reply>}
 */
export async function persist(url, options = {}) {
  const request = Symbol(url);
  try {
    for (let tries = 0; ; tries += 1) {
      // After the first try, contact counts as lost because of this very request.
      const reply = await inTurn(url, options, tries, !tries && !isInContact());
      if (reply && reply.response.status !== BUSY) return reply;
      noteTrouble(request, true);
      const asked = 1000 * Number(reply?.response.headers.get("Retry-After")) || 0;
      // Spread out, so that a whole class does not come back in the same instant.
      await wait(Math.max(asked, Math.min(150 * 2 ** tries, LONGEST_PAUSE)) * (1 + Math.random() / 2));
    }
  } finally {
    noteTrouble(request, false);
  }
}

/**
 * Ask once. If Halfplane does not answer, the reply is a refusal that says so.
 * @param {string} url
 * @param {Options} [options]
 * @returns {Promise<Reply>}
 */
export async function once(url, options = {}) {
  const cause = "Halfplane could not be reached. Nothing was changed; try again.";
  const unanswered = { response: new Response(null, { status: 504 }), text: JSON.stringify({ cause }) };
  return (await inTurn(url, options)) ?? unanswered;
}

/** A field deep inside a file is named, since no control stands for it. @param {{text: string}} reply */
export function refusalInWords(reply) {
  const { field, cause } = refusalIn(reply);
  return /[.[]/.test(field) && !/^x\b/.test(field) ? `${field}: ${cause}` : cause;
}

/**
 * @param {{text: string}} reply
 * @returns {{field: string, cause: string}}
 */
export function refusalIn({ text }) {
  const unexplained = { field: "", cause: "Halfplane could not do that. Nothing was changed." };
  try {
    return { ...unexplained, ...JSON.parse(text) };
  } catch {
    return unexplained;
  }
}
