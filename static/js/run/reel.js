// Frames of Play that have arrived and wait their turn (app/playground/burst.py). One is shown at each frame of the display.
// The plane and the counters are drawn at once. The other panels trail, one at a time, so that no frame is late.
import { panelsIn } from "./redraw.js";

const BETWEEN_FRAMES = "<!--next frame-->";
/** Frames are shown a little sooner than they come, so that they never pile up. */
const HASTE = 0.85;
const LONGEST_INTERVAL = 170;

/**
 * @typedef {import("./redraw.js").Panel} Panel
 * @param {object} display
 * @param {() => Promise<number>} display.tick It gives the time of the display's next frame, when that comes.
 * @param {(id: string) => unknown} display.mayTrail
 * @param {(panels: Panel[]) => Promise<void>} display.draw
 */
export function createReel({ tick, mayTrail, draw }) {
  /** Each with the step that the run stood at before it. @type {{html: string, start?: number}[]} */
  let frames = [];
  /** By id, the one that has waited longest first. @type {Map<string, Panel>} */
  const trailing = new Map();
  /** The panels' keys as they will be once everything has been shown. @type {Record<string, string>} */
  let keys = {};
  let reached = 0;
  let interval = 0;
  let dueAt = 0;
  let isRolling = false;
  let isStopped = false;
  let onProgress = () => {};

  const keysToCome = () => keys;

  /**
   * @param {string} text A burst.
   * @param {number[]} steps Where the run stood before it, and after each of its frames.
   * @param {Record<string, string>} newKeys
   * @param {number} milliseconds How long it took to come.
   */
  function load(text, steps, newKeys, milliseconds) {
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
  async function runDownTo(count, isInterrupted) {
    while (frames.length > count && !isStopped && !isInterrupted()) {
      await new Promise((resolve) => {
        onProgress = () => resolve(null);
      });
    }
    return frames.length <= count;
  }

  const nudge = () => onProgress();

  /** Keep the picture as it is, until `unload`. */
  function stop() {
    isStopped = true;
    nudge();
  }

  /** If it was stopped short: the step on screen, and the step that the run has reached. */
  function overshoot() {
    const step = frames[0]?.start;
    return isStopped && step !== undefined && step < reached ? { step, reached } : null;
  }

  /** Drop whatever has not been shown. @param {boolean} onlyIfStopped */
  function unload(onlyIfStopped = false) {
    if (onlyIfStopped && !isStopped) return;
    [frames, keys, isStopped] = [[], {}, false];
    trailing.clear();
  }

  async function roll() {
    isRolling = true;
    const hasMore = () => !isStopped && (frames.length || trailing.size);
    while (hasMore()) {
      const now = await tick();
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
      if (mayTrail(panel.id)) trailing.set(panel.id, panel);
      else panels.push(panel);
    }
    const [next] = trailing.values();
    if (next) trailing.delete(next.id);
    if (!frame && !next) return;
    await draw(next ? [...panels, next] : panels);
    nudge();
  }

  return { keysToCome, load, runDownTo, nudge, stop, overshoot, unload };
}
