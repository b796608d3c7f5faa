// A page's line to the API's routes for classes.
import { root } from "../lib/identity.js";
import { persist } from "../lib/network.js";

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
 * @property {ClassPoll | null} poll
 * @typedef {{id: number, lesson: string, phase: string}} ClassPoll
 */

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
  return { ok: response.ok, status: response.status, body, cause: body?.cause ?? "Halfplane could not do that." };
}

/**
 * @param {string} method
 * @param {string} path Under /api/v1/classes.
 * @param {object} [fields]
 */
export async function ask(method, path, fields) {
  return answerOf(await persist(`${root}/api/v1/classes${path}`, { method, json: fields }));
}
