// What a tab remembers about its class, and its line to the server.
import { authorization, root } from "./identity.js";
import { persist } from "./network.js";

/**
 * @typedef {{run: string, url: string}} Place
 * @typedef {object} ClassState As the API gives it.
 * @property {string} code
 * @property {number} revision
 * @property {number} students
 * @property {string} run
 * @property {string} page
 * @property {string} url
 * @property {string | null} title
 * @property {{student: number, nickname: string | null} | null} projector
 * @typedef {object} Seat
 * @property {string} code
 * @property {{id: number, nickname: string}} [student] Absent for the lecturer.
 * @property {{run: string, page: string}} [sentTo] Where this tab last went with the class. To be there is to follow.
 * @property {Place} [copy] The student's latest copy.
 */

// For one tab, so that a second one can be used for something else.
const SEAT = "halfplane.class";

/** @returns {Seat | null} */
export function keptSeat() {
  try {
    return JSON.parse(sessionStorage.getItem(SEAT) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {Seat | null} seat
 * @returns {boolean} Whether the browser allowed it.
 */
export function keepSeat(seat) {
  try {
    sessionStorage.setItem(SEAT, JSON.stringify(seat));
    return true;
  } catch {
    return false;
  }
}

/**
 * @typedef {{ok: boolean, status: number, body: any, cause: string}} Answer
 * @param {{response: Response, text: string}} reply
 * @returns {Answer}
 */
export function answerOf({ response, text }) {
  let body = null;
  try {
    body = JSON.parse(text);
  } catch {
    // There is none, or a proxy answered.
  }
  return { ok: response.ok, status: response.status, body, cause: body?.cause ?? "The server could not do that." };
}

/**
 * @param {string} method
 * @param {string} path Under /api/v1/classes.
 * @param {object} [fields]
 */
export async function ask(method, path, fields) {
  const headers = { ...authorization, "Content-Type": "application/json" };
  const body = fields && JSON.stringify(fields);
  return answerOf(await persist(`${root}/api/v1/classes${path}`, { method, headers, body }));
}

/** @param {string} id */
export const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {number} count */
export const studentsIn = (count) => `${count} student${count === 1 ? "" : "s"}`;

/**
 * Text that is set again unchanged would be read out again.
 * @param {Element} target
 * @param {string} words
 */
export function say(target, words) {
  if (target.textContent !== words) target.textContent = words;
}
