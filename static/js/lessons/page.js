// A lesson step's entry: its sliders, and noting when it is solved.

import { startFollowing } from "../classroom/following.js";
import { startExports } from "../exports/dialogs.js";
import { on } from "../lib/events.js";
import { randomToken, root } from "../lib/identity.js";
import { commandOf } from "../run/controls.js";
import { currentRun, ownsRun, send } from "../run/session.js";
import { setPlaying } from "../run/transport.js";
import { startWorkbench } from "../run/workbench.js";
import { startAnswer } from "./answer.js";
import { isWithheld, startFigure } from "./figure.js";
import { startPresentMode } from "./present.js";
import { markSolved, startProgress } from "./progress.js";

const SLIDERS = "[data-slider], [data-dial]";
const address = document.querySelector(".lesson")?.getAttribute("data-step") ?? "";
/** A drag of a slider is one edit, and ends when it is let go. */
const drag = { gesture: randomToken() };

startWorkbench();
startExports();
startFigure();
startAnswer();
startPresentMode();
startProgress();
if (document.getElementById("class-banner")) startFollowing();

// A step that asks nothing is done once it has been seen.
if (!document.getElementById("question")) markSolved(address);

document.addEventListener("input", ({ target }) => {
  if (!(target instanceof HTMLInputElement) || !target.matches(SLIDERS)) return;
  const { slider } = target.dataset;
  const move = slider ? { slider, value: target.valueAsNumber } : { answer: target.value };
  send({ do: "lesson", ...move }, { source: target, gesture: `${drag.gesture}${target.id}` });
});
document.addEventListener("change", () => {
  drag.gesture = randomToken();
});

/** @param {Event} click */
function prepareFor({ target }) {
  if (!(target instanceof Element)) return;
  if (target.closest("a")) sendWhatIsTyped();
  // Leaving the field has already sent what it holds.
  if (target.id === "check-guess") document.getElementById("guess")?.focus();
  const command = commandOf(target);
  if (!(command.button || command.restart || command.solve)) return;
  setPlaying(false);
  document.body.classList.add("working");
}
document.addEventListener("click", prepareFor, { capture: true });

// A phone leaves the cursor in the field when a link is tapped, and so does a reload.
const sendWhatIsTyped = () => document.getElementById("guess")?.blur();
addEventListener("beforeunload", sendWhatIsTyped);
addEventListener("pagehide", sendWhatIsTyped);

on("frame", ({ settled }) => {
  if (ownsRun() && !isWithheld() && document.querySelector(".verdict[data-earned]")) markSolved(address);
  document.getElementById("in-playground")?.setAttribute("href", `${root}/runs/${currentRun()}`);
  if (!settled) return;
  document.body.classList.remove("working");
  for (const slider of document.querySelectorAll(SLIDERS)) {
    if (slider instanceof HTMLInputElement && !slider.matches(":active")) slider.value = slider.defaultValue;
  }
});
