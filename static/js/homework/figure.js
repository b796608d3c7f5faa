// The entry of a paper's live figure, which is a page of its own in a frame. questions.js is the paper's side.
import { startLessonControls } from "../lessons/controls.js";
import { on } from "../lib/events.js";
import { isIdle, whenIdle } from "../run/session.js";
import { setPlaying } from "../run/transport.js";
import { startWorkbench } from "../run/workbench.js";

const frame = /** @type {HTMLElement | null} */ (window.frameElement);
/** @param {string} name */
const tellThePaper = (name) => frame?.dispatchEvent(new Event(name, { bubbles: true }));

startWorkbench();
startLessonControls();

new ResizeObserver(() => {
  document.documentElement.style.fontSize = parent.getComputedStyle(parent.document.documentElement).fontSize;
  if (frame) frame.style.height = `${document.body.offsetHeight}px`;
}).observe(document.body);

on("command", () => {
  tellThePaper("figure:changed");
  whenIdle().then(() => tellThePaper("figure:saved"));
});
on("frame", () => whenIdle().then(() => isIdle() && tellThePaper("figure:saved")));

// Before a check, so that it marks the figure that the student sees.
frame?.addEventListener("figure:settle", (event) => {
  setPlaying(false);
  /** @type {CustomEvent} */ (event).detail.push(whenIdle());
});

// The theme is chosen on the paper.
const follow = () => {
  const { theme } = parent.document.documentElement.dataset;
  if (theme) document.documentElement.dataset.theme = theme;
};
if (frame) new MutationObserver(follow).observe(parent.document.documentElement, { attributeFilter: ["data-theme"] });
