// Changes that the server has not confirmed. Each waits in the browser's storage, so it outlives its page, and
// whichever page opens next sends it. A change may therefore arrive twice, and must be one that is safe to repeat.
// The document hears `halfplane:delivered`, with the change and the response.
import { randomToken, root } from "./identity.js";
import { persist, refusalIn, wait } from "./network.js";
import { showProblem } from "./problem.js";
import { inBrowser } from "./storage.js";

/**
 * @typedef {object} Request
 * @property {string} method
 * @property {string} path Without the server's prefix.
 * @property {Record<string, any>} json
 * @property {string} [topic] A change that is still waiting gives way to a later one on its topic.
 * @property {boolean} [isMinor] Nobody need be told if it is refused.
 * @property {Record<string, any>} [context] For whoever hears of its delivery, perhaps on another page.
 * @typedef {Request & {name: string, madeAt: number}} Change
 * @typedef {import("./network.js").Reply} Reply
 */

const FOLDER = "outbox.";

/** What earlier pages left unsent, oldest first. @type {Change[]} */
let leftovers = inBrowser.namesFrom(FOLDER).map(inBrowser.get).filter(Boolean);
leftovers.sort((a, b) => a.madeAt - b.madeAt);
let latest = leftovers.at(-1)?.madeAt ?? 0;
/** Each change that this page has yet to send, and whether storage holds it. @type {Map<Change, boolean>} */
const waiting = new Map(leftovers.map((change) => [change, true]));
/** @type {Promise<unknown>} */
let turns = Promise.resolve();

/** Whether closing the page now would lose nothing. */
export const isAllKept = () => [...waiting.values()].every(Boolean);

export async function allSent() {
  while (waiting.size) await wait(20);
}

/**
 * Send a change after those posted before it, however long that takes.
 * @param {Request} request
 * @returns {Promise<Reply | null>} Null if a later change took its place.
 */
export function post(request) {
  for (const change of waiting.keys()) if (request.topic && change.topic === request.topic) withdraw(change);
  const change = keep(request);
  const reply = turns.then(() => (waiting.has(change) ? deliver(change) : null));
  turns = reply;
  return reply;
}

/**
 * Store a change. A caller with a queue of its own then delivers or withdraws it.
 * @param {Request} request
 * @returns {Change}
 */
export function keep(request) {
  latest = Math.max(Date.now(), latest + 1);
  const change = { ...request, name: FOLDER + randomToken(), madeAt: latest };
  store(change);
  return change;
}

/**
 * Take some leftovers into such a queue. This must be done as the page's scripts load.
 * @param {(change: Change, all: Change[]) => boolean} isWanted
 */
export function claim(isWanted) {
  const claimed = leftovers.filter((change) => isWanted(change, leftovers));
  leftovers = leftovers.filter((change) => !claimed.includes(change));
  return claimed;
}

/** @param {Change} change */
export function withdraw(change) {
  inBrowser.remove(change.name);
  waiting.delete(change);
  describe();
}

/**
 * @param {Change} change
 * @param {object} [fields] More for its body, which matter only to this page.
 */
export async function deliver(change, fields = {}) {
  const reply = await persist(root + change.path, { method: change.method, json: { ...change.json, ...fields } });
  const copy = reply.response.headers.get("X-Run");
  if (copy && change.json.visit) followToCopy(change, `/runs/${copy}/commands`);
  document.dispatchEvent(new CustomEvent("halfplane:delivered", { detail: { change, response: reply.response } }));
  withdraw(change);
  return reply;
}

/**
 * If a command has made a copy of its run, those that wait behind it belong to the copy.
 * @param {Change} command
 * @param {string} path
 */
function followToCopy(command, path) {
  if (path === command.path) return;
  for (const other of waiting.keys()) {
    if (other !== command && other.path === command.path && other.json.visit === command.json.visit)
      store(Object.assign(other, { path }));
  }
}

/** @param {Change} change */
function store(change) {
  waiting.set(change, inBrowser.set(change.name, change));
  describe();
}

/** What the notice of lost contact says about them. */
function describe() {
  const count = [...waiting.keys()].filter((change) => !change.isMinor).length;
  const changes = count === 1 ? "1 change is" : `${count} changes are`;
  const words = isAllKept() ? `${changes} safe in this browser.` : `${changes} waiting: keep this page open.`;
  /** @type {HTMLElement} */ (document.getElementById("waiting-changes")).textContent = count ? words : "";
}

/** @param {Change} change */
async function sendLeftover(change) {
  // Its own page may be open still, and have sent it or readdressed it.
  const stored = inBrowser.get(change.name);
  if (!stored) return withdraw(change);
  const reply = await deliver(Object.assign(change, stored));
  if (!reply.response.ok && !change.isMinor) showProblem(`An earlier change was not saved. ${refusalIn(reply).cause}`);
}

describe();
// By then every script has had its chance to claim some.
turns = new Promise((loaded) => document.addEventListener("DOMContentLoaded", loaded)).then(async () => {
  for (const change of leftovers) await sendLeftover(change);
});
addEventListener("beforeunload", (event) => isAllKept() || event.preventDefault());
