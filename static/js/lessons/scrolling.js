// On a small screen, what a press has changed may be out of sight, or under a task's floating hint.
import { mayMove } from "../plots/motion.js";
import { whenIdle } from "../run/session.js";

/** @param {string} selector */
async function bringIntoSight(selector) {
  // The press has not yet sent its command.
  await new Promise((resolve) => setTimeout(resolve));
  await whenIdle();
  if (document.querySelector(".present")) return;
  document.querySelector(selector)?.scrollIntoView({ block: "nearest", behavior: mayMove() ? "smooth" : "auto" });
}

export function startScrolling() {
  const hint = '.verdict[data-state="wrong"]';
  document.addEventListener("click", ({ target }) => {
    if (!(target instanceof Element)) return;
    // On a phone the controls come straight after the first picture.
    if (target.closest("#check, #show-me button")) bringIntoSight(".lesson-controls");
    else if (target.closest(".choices button, #check-guess")) bringIntoSight(hint);
  });
  document.addEventListener("keydown", ({ target, key }) => {
    if (key === "Enter" && target === document.getElementById("guess")) bringIntoSight(hint);
  });
}
