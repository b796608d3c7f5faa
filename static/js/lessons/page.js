// A lesson step's entry: it starts the page's parts, and notes when the step is solved.

import { startFollowing } from "../classroom/following.js";
import { startExports } from "../exports/dialogs.js";
import { on } from "../lib/events.js";
import { root } from "../lib/identity.js";
import { currentRun, ownsRun } from "../run/session.js";
import { startWorkbench } from "../run/workbench.js";
import { startAnswer } from "./answer.js";
import { startLessonControls } from "./controls.js";
import { isWithheld, startFigure } from "./figure.js";
import { startPresentMode } from "./present.js";
import { markSolved, startProgress } from "./progress.js";
import { startScrolling } from "./scrolling.js";

const address = document.querySelector(".lesson")?.getAttribute("data-step") ?? "";

startWorkbench();
startLessonControls();
startExports();
startFigure();
startAnswer();
startScrolling();
startPresentMode();
startProgress();
if (document.getElementById("class-banner")) startFollowing();

// A step that asks nothing is done once it has been seen.
if (!document.getElementById("question")) markSolved(address);

/** @param {Event} click */
function prepareFor({ target }) {
  if (!(target instanceof Element)) return;
  if (target.closest("a")) sendWhatIsTyped();
  // Leaving the field has already sent what it holds.
  if (target.id === "check-guess") document.getElementById("guess")?.focus();
}
document.addEventListener("click", prepareFor, { capture: true });

// A phone leaves the cursor in the field when a link is tapped, and so does a reload.
const sendWhatIsTyped = () => document.getElementById("guess")?.blur();
addEventListener("beforeunload", sendWhatIsTyped);
addEventListener("pagehide", sendWhatIsTyped);

on("frame", () => {
  if (ownsRun() && !isWithheld() && document.querySelector(".verdict[data-earned]")) markSolved(address);
  document.getElementById("in-playground")?.setAttribute("href", `${root}/runs/${currentRun()}`);
});
