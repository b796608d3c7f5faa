// An experiment's page. Long work is pulled a slice at a time, so pausing is only a matter of not asking again.

import { htmx } from "../lib/htmx.js";
import { root } from "../lib/identity.js";
import { persist, refusalIn, wait } from "../lib/network.js";
import { openInPlayground } from "./open.js";

const stage = /** @type {HTMLElement} */ (document.getElementById("stage"));
const figure = /** @type {HTMLElement} */ (document.getElementById("figure"));
const refusal = /** @type {HTMLElement} */ (document.getElementById("refusal"));
const form = /** @type {HTMLFormElement} */ (document.getElementById("options"));
const slider = /** @type {HTMLInputElement | null} */ (document.getElementById("position"));
const address = `${root}/experiments/${stage.dataset.slug}`;

const FRAME_MILLISECONDS = 40;
// Going back means training again from the start, which is hidden unless it takes this long.
const QUIET_SEEK_MILLISECONDS = 600;

/** @typedef {{html: string, checkpoint: string, position: number, last: number, done: boolean}} Frame */
/** @type {Frame} */
let shown = { html: "", checkpoint: "", position: 0, last: 0, done: false };
let shownQuery = location.search;
/** What is being worked towards: a position, or with `until: null` the end. A reply to an older wish is dropped. */
let wish = /** @type {{until: number | null} | null} */ (null);
let isPulling = false;

/** @param {"working" | "paused" | "done" | "refused"} state */
function announce(state) {
  const isPlaying = state === "working" && wish?.until === null;
  stage.dataset.state = state;
  stage.classList.toggle("playing", isPlaying);
  const label = document.querySelector("#play span");
  if (label) label.textContent = isPlaying ? "Pause" : "Play";
}

/** @param {Frame} frame */
async function paint(frame) {
  shown = frame;
  shownQuery = location.search;
  refusal.hidden = true;
  await htmx.swap({ text: frame.html, sourceElement: figure, target: figure, swap: "innerMorph settle:0ms" });
  stage.dataset.position = String(frame.position);
  if (!slider) return;
  slider.max = String(frame.last);
  slider.value = String(wish?.until ?? frame.position);
  for (const [id, count] of Object.entries({ reached: frame.position, last: frame.last })) {
    /** @type {HTMLElement} */ (document.getElementById(id)).textContent = count.toLocaleString("en");
  }
}

/** @param {string} cause */
function refuse(cause) {
  wish = null;
  refusal.textContent = cause;
  refusal.hidden = false;
  announce("refused");
}

async function pull() {
  isPulling = true;
  let checkpoint = shown.checkpoint;
  let paintedAt = performance.now();
  while (wish) {
    const asked = wish;
    const pace = asked.until === null ? wait(FRAME_MILLISECONDS) : null;
    const json = { checkpoint, until: asked.until };
    const reply = await persist(`${address}/slice${location.search}`, { method: "POST", json });
    if (wish !== asked) {
      checkpoint = shown.checkpoint;
    } else if (!reply.response.ok) {
      refuse(refusalIn(reply).cause);
    } else {
      const frame = /** @type {Frame} */ (JSON.parse(reply.text));
      const hasArrived = frame.done || frame.position === asked.until;
      checkpoint = frame.checkpoint;
      if (hasArrived) wish = null;
      const isDue = hasArrived || asked.until === null || performance.now() - paintedAt > QUIET_SEEK_MILLISECONDS;
      // There is no figure while the models stand at different places.
      if (isDue && frame.html) {
        await paint(frame);
        paintedAt = performance.now();
      }
      if (!wish) announce(shown.done ? "done" : "paused");
      // A hidden tab gets no animation frames, and so asks for no more work.
      else await Promise.all([pace, new Promise(requestAnimationFrame)]);
    }
  }
  isPulling = false;
}

/** @param {number | null} until */
function goTo(until) {
  wish = { until: until === null ? null : Math.max(0, Math.min(until, shown.last)) };
  announce("working");
  if (!isPulling) pull();
}

function pause() {
  wish = null;
  announce(shown.done ? "done" : "paused");
}

/** The address holds every control, so a link gives the same experiment again. */
function optionsChanged() {
  const query = new URLSearchParams(location.search);
  const values = new FormData(form);
  for (const control of form.querySelectorAll("[name]")) {
    const name = /** @type {HTMLInputElement} */ (control).name;
    query.set(name, values.getAll(name).join(" "));
  }
  history.replaceState(null, "", `?${query}`);
  goTo(null);
}

/**
 * @param {SVGSVGElement} map
 * @param {MouseEvent} click
 */
function startFrom(map, click) {
  const box = map.getBoundingClientRect();
  const [low, span] = [map.dataset.low, map.dataset.span].map((pair) => (pair ?? "").split(" ").map(Number));
  const shares = [(click.clientX - box.left) / box.width, (box.bottom - click.clientY) / box.height];
  ["x", "y"].forEach((name, axis) => {
    const places = Math.max(0, 2 - Math.floor(Math.log10(span[axis])));
    const field = /** @type {HTMLInputElement} */ (form.elements.namedItem(name));
    field.value = String(Number((low[axis] + shares[axis] * span[axis]).toFixed(places)));
  });
  optionsChanged();
}

const presses = {
  reset: () => goTo(0),
  back: () => goTo((wish?.until ?? shown.position) - 1),
  step: () => goTo((wish?.until ?? shown.position) + 1),
  play() {
    if (wish?.until === null) return pause();
    if (shown.done) shown = { ...shown, checkpoint: "", done: false };
    goTo(null);
  },
};
for (const [id, press] of Object.entries(presses)) document.getElementById(id)?.addEventListener("click", press);
slider?.addEventListener("pointerdown", pause);
slider?.addEventListener("input", () => goTo(slider.valueAsNumber));
form.addEventListener("change", optionsChanged);
form.addEventListener("submit", (event) => event.preventDefault());
figure.addEventListener("click", (event) => {
  const target = /** @type {Element} */ (event.target);
  const [map, button] = [target.closest("svg.map"), target.closest("[data-open]")];
  if (map instanceof SVGSVGElement) startFrom(map, event);
  if (button instanceof HTMLElement) {
    pause();
    openInPlayground(`${address}/runs${shownQuery}`, button);
  }
});

goTo(null);
