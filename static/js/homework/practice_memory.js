// The practice problems that this browser has lately worked on, so that wandering off loses nothing.
import { inBrowser } from "../lib/storage.js";

/** @typedef {{address: string, kind: string, answers: Record<string, string>, isSolved: boolean}} Attempt */

const MOST = 30;

/** The latest first. @returns {Attempt[]} */
export const attempts = () => inBrowser.get("practice") ?? [];

/** Where this browser has worked on the same problem, its own answers stay. @param {Attempt[]} saved */
export function addAttempts(saved) {
  const here = attempts();
  const others = saved.filter(({ address }) => !here.some((attempt) => attempt.address === address));
  inBrowser.set("practice", [...here, ...others].slice(0, MOST));
}

/** @param {Attempt} attempt */
export function remember(attempt) {
  const others = attempts().filter(({ address }) => address !== attempt.address);
  inBrowser.set("practice", [attempt, ...others].slice(0, MOST));
}
