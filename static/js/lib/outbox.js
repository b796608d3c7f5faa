// Changes that the server has not confirmed. Each waits in the browser's storage, so it outlives its page, and
// whichever page opens next sends it. A change may therefore arrive twice, or late: it must be safe to repeat, and
// say what it was made on. One loop sends them all, one at a time. delivery.js connects it to the page.
import { upgraded } from "./outbox_upgrade.js";
import { inBrowser } from "./storage.js";

/**
 * @typedef {object} Sendable
 * @property {string} method
 * @property {string} path Without the server's prefix.
 * @property {Record<string, any>} json
 * @property {string} [topic] A change that is still waiting gives way to a later one on its topic.
 * @property {boolean} [isMinor] Nobody need be told if it is refused.
 * @property {Record<string, any>} [context] For whoever hears of its delivery, perhaps on another page.
 * @typedef {Sendable & {name: string, turn: number}} Change
 * @typedef {import("./network.js").Reply} Reply
 * @typedef {object} Entry
 * @property {Change} change
 * @property {boolean} isStored
 * @property {boolean} [isHeld]
 * @property {object} [fields] More for its body, which matter only to this page.
 * @property {(reply: Reply | null) => void} [answer] Absent if nothing on this page waits for the reply.
 * @typedef {object} Carrier
 * @property {() => string} newName
 * @property {(request: Sendable) => Promise<Reply>} send It keeps trying until the server answers.
 * @property {(change: Change, reply: Reply, isAwaited: boolean) => void} onDelivery
 * @property {() => void} onChange Something has joined or left the outbox.
 */

const FOLDER = "outbox.";
const PATIENCE = 5000;

/** @param {Pick<typeof inBrowser, "get" | "set" | "remove" | "namesFrom">} storage */
export function createOutbox(storage) {
  /** By name, oldest first. @type {Map<string, Entry>} */
  const entries = new Map();
  /** @type {Carrier} */
  let carrier;
  /** @type {((isEmpty: boolean) => void)[]} */
  const whenEmpty = [];
  let lastTurn = 0;
  let isDriving = false;

  const waiting = () => [...entries.values()].map(({ change }) => change);
  /** Whether closing the page now would lose nothing. */
  const isAllKept = () => [...entries.values()].every(({ isStored }) => isStored);

  /** @param {number} [patience] In milliseconds. @returns {Promise<boolean>} False if that ran out first. */
  function allSent(patience) {
    return new Promise((resolve) => {
      if (!entries.size) return resolve(true);
      whenEmpty.push(resolve);
      if (patience !== undefined) setTimeout(resolve, patience, false);
    });
  }

  /** Take in what other pages have left. Nothing is sent yet, so that this one can `hold` some. @param {Carrier} by */
  function open(by) {
    carrier = by;
    const stored = storage.namesFrom(FOLDER).map(storage.get).filter(Boolean);
    for (const change of upgraded(stored).sort((a, b) => a.turn - b.turn)) {
      if (entries.has(change.name)) continue;
      if (!stored.includes(change)) storage.set(change.name, change);
      entries.set(change.name, { change, isStored: true });
      lastTurn = Math.max(lastTurn, change.turn);
    }
    carrier.onChange();
  }

  /** Store a change, and hold it back until it is released. @param {Sendable} request */
  function keep(request) {
    lastTurn += 1;
    const change = { ...request, name: FOLDER + carrier.newName(), turn: lastTurn };
    const outdated = waiting().filter(({ topic }) => topic && topic === request.topic);
    entries.set(change.name, { change, isStored: storage.set(change.name, change), isHeld: true });
    outdated.forEach(withdraw);
    carrier.onChange();
    return change;
  }

  /** Hold back one that another page left, in order to release it and get its reply. @param {Change} change */
  function hold(change) {
    Object.assign(entries.get(change.name) ?? {}, { isHeld: true });
    return change;
  }

  /**
   * Send a held change in its turn, however long that takes.
   * @param {Change} change
   * @param {object} [fields]
   * @returns {Promise<Reply | null>} Null if it was withdrawn, or a later change took its place.
   */
  function release(change, fields) {
    const entry = entries.get(change.name);
    if (!entry) return Promise.resolve(null);
    return new Promise((answer) => {
      Object.assign(entry, { isHeld: false, fields, answer });
      drive();
    });
  }

  /** @param {Sendable} request */
  const post = (request) => release(keep(request));

  /** @param {Change} change */
  function withdraw({ name }) {
    entries.get(name)?.answer?.(null);
    entries.delete(name);
    storage.remove(name);
    carrier.onChange();
    if (!entries.size) for (const resolve of whenEmpty.splice(0)) resolve(true);
  }

  /**
   * Send all that waits in this browser, whichever of its tabs made it.
   * @returns {Promise<boolean>} Whether it all went within `patience` milliseconds.
   */
  function sendWaiting(patience = PATIENCE) {
    open(carrier);
    drive();
    return allSent(patience);
  }

  async function drive() {
    if (isDriving) return;
    isDriving = true;
    const next = () => [...entries.values()].find(({ isHeld }) => !isHeld);
    for (let entry = next(); entry; entry = next()) await deliver(entry);
    isDriving = false;
  }

  /** @param {Entry} entry */
  async function deliver({ change, fields, answer }) {
    // Its own page may be open still, and have sent it or readdressed it.
    const present = answer ? change : storage.get(change.name);
    if (present) {
      change.path = present.path;
      const reply = await carrier.send({ ...change, json: { ...change.json, ...fields } });
      followToCopy(change, reply.response.headers.get("X-Run"));
      carrier.onDelivery(change, reply, Boolean(answer));
      answer?.(reply);
    }
    withdraw(change);
  }

  /**
   * If a command has made a copy of its run, those that wait behind it belong to the copy.
   * @param {Change} command
   * @param {string | null} run
   */
  function followToCopy(command, run) {
    const path = `/runs/${run}/commands`;
    if (!run || !command.json.visit || path === command.path) return;
    for (const entry of entries.values()) {
      const { change } = entry;
      if (change === command || change.path !== command.path || change.json.visit !== command.json.visit) continue;
      change.path = path;
      entry.isStored = storage.set(change.name, change);
    }
  }

  return { open, drive, waiting, keep, hold, release, post, withdraw, isAllKept, allSent, sendWaiting };
}

export const { open, drive, waiting, keep, hold, release, post, withdraw, isAllKept, allSent, sendWaiting } =
  createOutbox(inBrowser);
