// Points that the server has not confirmed yet are drawn faintly, with the mark of the tool that placed them.
import { on } from "../lib/events.js";
import { points } from "./handles.js";

const MARK_SCALE = 2;

function draw() {
  const layer = document.getElementById("plane-waiting");
  const waiting = points().filter((point) => point.isWaiting);
  if (!layer || JSON.stringify(waiting) === (layer.dataset.shown ?? "[]")) return;
  layer.dataset.shown = JSON.stringify(waiting);
  const marks = waiting.map(({ at, label }) => {
    const mark = document.querySelector(`#tool-${label} ~ .mark path`)?.cloneNode() ?? ring();
    /** @type {Element} */ (mark).setAttribute("transform", `translate(${at.join(" ")}) scale(${MARK_SCALE})`);
    return mark;
  });
  layer.replaceChildren(...marks);
}

/** For a point that is being moved, whose class this page does not know. */
function ring() {
  const circle = document.createElementNS("http://www.w3.org/2000/svg", "circle");
  circle.setAttribute("r", "6");
  return circle;
}

export function startWaitingPoints() {
  on("command", draw);
  on("frame", draw);
  draw();
}
