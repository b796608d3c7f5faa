// The entry of a paper's live figure, which is a page of its own in a frame. questions.js is the paper's side.
import { startLessonControls } from "../lessons/controls.js";
import { on } from "../lib/events.js";
import { whenIdle } from "../run/session.js";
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

/** Play draws many frames, and the paper is told once, when it stops. */
const saving = { isAwaited: false };
async function tellWhenSaved() {
  if (saving.isAwaited) return;
  saving.isAwaited = true;
  await Promise.resolve(); // A command is announced just before it is sent.
  await whenIdle();
  saving.isAwaited = false;
  tellThePaper("figure:saved");
}
on("command", () => {
  tellThePaper("figure:changed");
  tellWhenSaved();
});
on("frame", tellWhenSaved);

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
