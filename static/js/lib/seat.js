// This tab's place in a class. It is kept for one tab, so that a second one can be used for something else.
import { inTab } from "./storage.js";

/**
 * @typedef {object} Seat
 * @property {string} code
 * @property {{id: number, nickname: string}} [student] Absent for the lecturer.
 * @property {boolean} [isFollowing]
 * @property {boolean} [hasAnswered] They have sent their answer to a poll, and done nothing since.
 * @property {{run: string, page: string}} [sentTo] Where this tab last went with the class.
 * @property {{id: number, lesson: string, phase: string} | null} [poll] The class's, as this tab last heard.
 */

/** @returns {Seat | null} */
export const keptSeat = () => inTab.get("class");

/** @type {(seat: Seat | null) => boolean} Whether the browser allowed it. */
export const keepSeat = (seat) => inTab.set("class", seat);

export const isLeading = () => Boolean(keptSeat()) && !keptSeat()?.student;
