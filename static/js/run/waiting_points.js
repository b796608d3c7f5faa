// Points that the server has not confirmed yet are drawn faintly, with the mark of the tool that placed them.
import { points } from "./handles.js";

const layer = document.getElementById("plane-waiting");
const MARK_SCALE = 2;
let shown = "[]";

function draw() {
  const waiting = points().filter((point) => point.isWaiting);
  if (!layer || JSON.stringify(waiting) === shown) return;
  shown = JSON.stringify(waiting);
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

document.addEventListener("halfplane:command", draw);
document.addEventListener("halfplane:frame", draw);
draw();
