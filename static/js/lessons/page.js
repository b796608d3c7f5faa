// A lesson step: its sliders, and noting when it is solved.
import "../run/workbench.js";
import "./answer.js";
import "./present.js";
import { randomToken, root } from "../lib/identity.js";
import { currentRun, ownsRun, send } from "../run/session.js";
import { setPlaying } from "../run/transport.js";
import { markSolved } from "./progress.js";

const SLIDERS = "[data-slider], [data-dial]";
const address = document.querySelector(".lesson")?.getAttribute("data-step") ?? "";
let gesture = randomToken();

// A step that asks nothing is done once it has been seen.
if (!document.getElementById("question")) markSolved(address);

document.addEventListener("input", ({ target }) => {
  if (!(target instanceof HTMLInputElement) || !target.matches(SLIDERS)) return;
  const { slider } = target.dataset;
  const move = slider ? { slider, value: target.valueAsNumber } : { answer: target.value };
  send({ do: "lesson", ...move }, { source: target, gesture: `${gesture}${target.id}` });
});
document.addEventListener("change", () => {
  gesture = randomToken();
});

document.addEventListener(
  "click",
  ({ target }) => {
    if (!(target instanceof Element)) return;
    if (target.closest("a")) sendWhatIsTyped();
    // Leaving the field has already sent what it holds.
    if (target.id === "check-guess") document.getElementById("guess")?.focus();
    const command = JSON.parse(target.closest("[data-command]")?.getAttribute("data-command") ?? "{}");
    if (!(command.button || command.restart || command.solve)) return;
    setPlaying(false);
    document.body.classList.add("working");
  },
  { capture: true },
);

// A phone leaves the cursor in the field when a link is tapped, and so does a reload.
const sendWhatIsTyped = () => document.getElementById("guess")?.blur();
addEventListener("beforeunload", sendWhatIsTyped);
addEventListener("pagehide", sendWhatIsTyped);

document.addEventListener("halfplane:frame", (event) => {
  if (ownsRun() && document.querySelector(".verdict[data-earned]")) markSolved(address);
  document.getElementById("in-playground")?.setAttribute("href", `${root}/runs/${currentRun()}`);
  if (!(/** @type {CustomEvent} */ (event).detail.settled)) return;
  document.body.classList.remove("working");
  for (const slider of document.querySelectorAll(SLIDERS)) {
    if (slider instanceof HTMLInputElement && !slider.matches(":active")) slider.value = slider.defaultValue;
  }
});
