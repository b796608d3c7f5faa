// The name that its owner gave the run on screen. Only they may see it, so it is asked for with their key.
import { on } from "../lib/events.js";
import { refresh } from "../lib/htmx.js";

export function startRunName() {
  const holder = document.getElementById("run-name");
  let named = "";
  on("shown", (run) => {
    if (!holder || run === named) return;
    named = run;
    holder.replaceChildren();
    // A preset, a lesson's figure and a link have a dot in their ids, and no owner.
    if (!run.includes(".")) refresh(holder);
  });
}
