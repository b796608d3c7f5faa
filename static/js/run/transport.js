// Step, Back, Play and the scrubber.

import { isDialogOpen } from "../lib/dialogs.js";
import { on } from "../lib/events.js";
import { randomToken } from "../lib/identity.js";
import { commandOf } from "./controls.js";
import { FIRST_SECONDS, secondsAfter } from "./flat_out.js";
import { pressIfOffered } from "./hidden.js";
import { keepSending, send } from "./session.js";

const FRAME_SECONDS = 0.012;
/** An epoch that takes longer is spread over several frames. */
const ONE_UNIT_SECONDS = 0.022;
const AS_MANY_AS_FIT = 1e9;
/** @type {Record<string, number>} */
const INTERVALS = { slow: 500, medium: 100 };
/** Every frame of "speeding up" comes this much sooner, and once they are at the display's rate, holds more. */
const QUICKENING = 1.22;
const FIRST_INTERVAL = 650;
const GOING_BACK = ["reset", "undo", "seek", "walk", "preset"];

/** `frames` and `dueAt` start again with each press of Play, and each change of speed. */
const play = { isOn: false, frames: 0, dueAt: 0, timer: 0, flatOutSeconds: FIRST_SECONDS };
const playButton = () => document.getElementById("play");

/**
 * @param {string} id
 * @param {string} otherwise
 */
function chosen(id, otherwise) {
  const select = document.getElementById(id);
  return select instanceof HTMLSelectElement ? select.value : otherwise;
}

/** @returns {{unit: string, count: number, interval: number}} */
function pace() {
  const speed = chosen("speed", "auto");
  if (speed in INTERVALS) return { unit: chosen("unit", "example"), count: 1, interval: INTERVALS[speed] ?? 0 };
  if (speed !== "auto") return { unit: "epoch", count: speed === "max" ? AS_MANY_AS_FIT : 1, interval: 0 };
  if (document.querySelector('[data-rule="perceptron"]')) {
    const interval = FIRST_INTERVAL / QUICKENING ** play.frames;
    return { unit: "mistake", count: Math.ceil(Math.min(1.03 ** (play.frames - 60), 1e6)), interval };
  }
  return { unit: "epoch", count: 1 + Math.floor(play.frames / 90), interval: 0 };
}

/** @type {import("./sending.js").Feed} */
function nextFrame(burst, lastMilliseconds) {
  if (!play.isOn) return null;
  const now = performance.now();
  if (now < play.dueAt) {
    clearTimeout(play.timer);
    play.timer = setTimeout(() => keepSending(nextFrame), play.dueAt - now + 1);
    return null;
  }
  const { unit, count, interval } = pace();
  play.dueAt = interval > 20 ? now + interval : 0;
  play.frames += play.dueAt ? 1 : burst;
  if (count === AS_MANY_AS_FIT) play.flatOutSeconds = secondsAfter(play.flatOutSeconds, lastMilliseconds);
  const seconds = count === AS_MANY_AS_FIT ? play.flatOutSeconds : count > 1 ? FRAME_SECONDS : ONE_UNIT_SECONDS;
  return { command: { do: "step", unit, count, seconds }, eager: play.dueAt === 0 };
}

/** @param {boolean} wanted */
export function setPlaying(wanted) {
  if (!playButton() || wanted === play.isOn) return;
  play.isOn = wanted;
  play.frames = play.dueAt = 0;
  document.body.classList.toggle("playing", wanted);
  const words = playButton()?.querySelector("span");
  if (words) words.textContent = wanted ? "Pause" : "Play";
  keepSending(nextFrame);
}

/** @param {number} count */
function stepByHand(count) {
  setPlaying(false);
  send({ do: "step", unit: chosen("unit", "example"), count, seconds: 1 }, { source: playButton() });
}

/** Or its result would be gone before it was seen. @param {Event} click */
function stopIfGoingBack({ target }) {
  if (target instanceof Element && GOING_BACK.includes(commandOf(target).do)) setPlaying(false);
}

export function startTransport() {
  playButton()?.addEventListener("click", () => setPlaying(!play.isOn));
  document.getElementById("step")?.addEventListener("click", () => stepByHand(1));
  document.getElementById("back")?.addEventListener("click", () => stepByHand(-1));
  document.getElementById("speed")?.addEventListener("change", () => {
    play.frames = play.dueAt = 0;
    keepSending(nextFrame);
  });

  document.addEventListener("click", stopIfGoingBack, { capture: true });
  on("ended", () => setPlaying(false));

  const scrubbing = randomToken();
  document.addEventListener("input", ({ target }) => {
    if (!(target instanceof HTMLInputElement) || target.id !== "scrub") return;
    setPlaying(false);
    send({ do: "seek", step: target.valueAsNumber, seconds: 0.05, snap: true }, { gesture: scrubbing });
  });
  on("frame", ({ settled }) => {
    const scrub = document.getElementById("scrub");
    const isHeld = scrub?.matches(":active") || !(play.isOn || settled);
    if (scrub instanceof HTMLInputElement && !isHeld && scrub.value !== scrub.defaultValue)
      scrub.value = scrub.defaultValue;
  });

  /**
   * A control that was clicked keeps the focus, but nobody means to press it again with Space. One reached by Tab, yes.
   * @type {Element | null}
   */
  let clicked = null;
  document.addEventListener("click", ({ detail }) => {
    if (detail) clicked = document.activeElement;
  });
  // Firefox presses a button when Space comes up.
  document.addEventListener("keyup", (event) => event.key === " " && isSpaceForPlay(event) && event.preventDefault());

  /** @param {KeyboardEvent} event */
  function isSpaceForPlay({ target }) {
    if (!playButton() || !(target instanceof Element) || target.closest('input[type="text"], textarea, select, dialog'))
      return false;
    return target.matches("body, #plane, #status") || target === clicked;
  }

  document.addEventListener("keydown", (event) => {
    if (event.key === "Tab") clicked = null;
    const { target } = event;
    if (isDialogOpen() || event.altKey) return;
    if (!(target instanceof Element) || target.closest('input[type="text"], textarea')) return;
    if (event.ctrlKey || event.metaKey) {
      if (event.key === "z" && !event.shiftKey) pressIfOffered("undo");
    } else if (event.key === " " && isSpaceForPlay(event)) {
      if (event.repeat || pressIfOffered("play")) event.preventDefault();
    } else if ([".", ","].includes(event.key)) {
      pressIfOffered(event.key === "." ? "step" : "back");
    }
  });
}
