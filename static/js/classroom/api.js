// What a tab remembers about its class, and its line to the server.
import { root } from "../lib/identity.js";
import { leaveFor } from "../lib/navigation.js";
import { persist } from "../lib/network.js";
import { copiesIn, noteCopy } from "../lib/places.js";
import { keepSeat } from "../lib/seat.js";

/**
 * @typedef {object} ClassState As the API gives it.
 * @property {string} code
 * @property {number} revision
 * @property {number} students
 * @property {string} run
 * @property {string} page
 * @property {string} url
 * @property {string | null} title
 * @property {{student: number, nickname: string | null} | null} projector
 * @property {boolean} adapted
 */

/**
 * Give this tab its seat in a class that the key leads or has joined, and go to where the class is.
 * @param {string} typed Its code.
 * @param {boolean} isStudent
 * @returns {Promise<string | void>} Why that could not be done.
 */
export async function enterClass(typed, isStudent) {
  const [found, me] = await Promise.all([ask("GET", `/${typed}`), isStudent ? ask("GET", `/${typed}/me`) : null]);
  if (!found.ok || (me && !me.ok)) return found.ok ? me?.cause : found.cause;
  const { code, run, page, url } = found.body;
  const student = me ? { id: me.body.id, nickname: me.body.nickname } : undefined;
  if (!keepSeat({ code, student, isFollowing: isStudent, sentTo: { run, page } }))
    return "This browser is blocking site data, which a class needs. Allow it and try again.";
  // On another machine only the server knows their copy, and after a removal only the browser does.
  const known = copiesIn(code).find((copy) => !me?.body.run || copy.run === me.body.run);
  const copy = known ?? (me?.body.run && { run: me.body.run, url: `${root}/work/runs/${me.body.run}` });
  if (me && copy) noteCopy(code, copy);
  await leaveFor(url);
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
  return answerOf(await persist(`${root}/api/v1/classes${path}`, { method, json: fields }));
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
