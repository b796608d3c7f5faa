// A newcomer's first three things to try. Each is ticked off when it is done, in any order.

import { on } from "../lib/events.js";
import { keptSeat } from "../lib/seat.js";
import { inBrowser } from "../lib/storage.js";

/** @param {HTMLElement} guide */
export function startGuide(guide) {
  const done = new Set((inBrowser.get("guide") ?? "").split(" "));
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
    inBrowser.set("guide", [...done].join(" "));
    show();
  }

  const counts = () => ({ ...document.getElementById("status")?.dataset });
  let before = counts();
  on("frame", () => {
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
