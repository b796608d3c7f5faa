// A newcomer's first three things to try. Each is ticked off when it is done, in any order.

import { kept } from "../lib/identity.js";
import { keptSeat } from "../lib/seat.js";

/** @param {HTMLElement} guide */
function lead(guide) {
  const done = new Set((kept("guide") ?? "").split(" "));
  const things = [.../** @type {NodeListOf<HTMLElement>} */ (guide.querySelectorAll("[data-try]"))];
  const next = () => things.find((thing) => !done.has(thing.dataset.try ?? ""));
  // In a class the lecturer is the guide, and pressing Step would stop a student following.
  if (done.has("dismissed") || !next() || keptSeat()) return;

  function show() {
    for (const thing of things) {
      thing.classList.toggle("done", done.has(thing.dataset.try ?? ""));
      thing.ariaCurrent = thing === next() ? "step" : null;
    }
    guide.hidden = done.has("dismissed");
    guide.querySelector("ol")?.toggleAttribute("hidden", !next());
    guide.querySelector(".next")?.toggleAttribute("hidden", Boolean(next()));
    document.body.dataset.guide = guide.hidden ? "" : (next()?.dataset.try ?? "");
  }

  /** @param {string} thing */
  function tick(thing) {
    if (done.has(thing)) return;
    done.add(thing);
    kept("guide", [...done].join(" "));
    show();
  }

  const counts = () => ({ ...document.getElementById("status")?.dataset });
  let before = counts();
  document.addEventListener("halfplane:frame", () => {
    const now = counts();
    if (Number(now.points) === Number(before.points) + 1) tick("point");
    if (document.body.classList.contains("playing")) tick("play");
    before = now;
  });
  document.getElementById("step")?.addEventListener("click", () => tick("step"));
  document.getElementById("play")?.addEventListener("click", () => tick("play"));
  guide.querySelector("button")?.addEventListener("click", () => tick("dismissed"));
  show();
}

const guide = document.getElementById("guide");
if (guide) lead(guide);
