// Frames of Play that have arrived and wait their turn (app/playground/burst.py). One is shown at each frame of the display.
// The plane and the counters are drawn at once. The other panels follow one at a time, so that no frame is late.
import { panelsIn, redraw } from "./redraw.js";

const BETWEEN_FRAMES = "<!--next frame-->";
/** Frames are shown a little sooner than they come, so that they never pile up. */
const HASTE = 0.85;
const LONGEST_INTERVAL = 170;

/** Each with the step that the run stood at before it. @type {{html: string, start?: number}[]} */
let frames = [];
/** By id, the one that has waited longest first. @type {Map<string, import("./redraw.js").Panel>} */
const following = new Map();
/** The panels' keys as they will be once everything has been shown. @type {Record<string, string>} */
let keys = {};
let reached = 0;
let interval = 0;
let dueAt = 0;
let isRolling = false;
let isStopped = false;
let onProgress = () => {};

export const keysToCome = () => keys;

/**
 * @param {string} text A burst.
 * @param {number[]} steps Where the run stood before it, and after each of its frames.
 * @param {Record<string, string>} newKeys
 * @param {number} milliseconds How long it took to come.
 */
export function load(text, steps, newKeys, milliseconds) {
  const burst = text.split(BETWEEN_FRAMES).map((html, index) => ({ html, start: steps.slice(0, -1)[index] }));
  frames.push(...burst);
  keys = { ...keys, ...newKeys };
  reached = steps.at(-1) ?? 0;
  interval = Math.min((HASTE * milliseconds) / burst.length, LONGEST_INTERVAL);
  if (!isRolling) roll();
}

/**
 * @param {number} count
 * @param {() => unknown} isInterrupted Asked again at every `nudge`.
 * @returns {Promise<boolean>} Whether no more than `count` frames are left. False if it stopped first.
 */
export async function runDownTo(count, isInterrupted) {
  while (frames.length > count && !isStopped && !isInterrupted()) {
    await new Promise((resolve) => {
      onProgress = () => resolve(null);
    });
  }
  return frames.length <= count;
}

export const nudge = () => onProgress();

/** Keep the picture as it is, until `unload`. */
export function stop() {
  isStopped = true;
  nudge();
}

/** If it was stopped short: the step on screen, and the step that the run has reached. */
export function overshoot() {
  const step = frames[0]?.start;
  return isStopped && step !== undefined && step < reached ? { step, reached } : null;
}

/** Drop whatever has not been shown. @param {boolean} onlyIfStopped */
export function unload(onlyIfStopped = false) {
  if (onlyIfStopped && !isStopped) return;
  [frames, keys, isStopped] = [[], {}, false];
  following.clear();
}

async function roll() {
  isRolling = true;
  const hasMore = () => !isStopped && (frames.length || following.size);
  while (hasMore()) {
    const now = await new Promise(requestAnimationFrame);
    if (hasMore()) await show(now);
  }
  isRolling = false;
}

/** @param {number} now */
async function show(now) {
  const frame = now >= dueAt ? frames.shift() : undefined;
  if (frame) dueAt = Math.max(dueAt, now - interval) + interval;
  const panels = [];
  for (const panel of panelsIn(frame?.html ?? "")) {
    if (document.getElementById(panel.id)?.matches("[data-slow], [data-secondary]")) following.set(panel.id, panel);
    else panels.push(panel);
  }
  const [next] = following.values();
  if (next) following.delete(next.id);
  if (!frame && !next) return;
  await redraw(next ? [...panels, next] : panels);
  document.dispatchEvent(new CustomEvent("halfplane:frame", { detail: { settled: false } }));
  nudge();
}
