// A unit or a feature under the pointer, or with the focus, is shown on the plane. Nothing in the run changes.
import { root } from "../lib/identity.js";
import { ask } from "../lib/network.js";
import { currentRun } from "./session.js";

const layer = document.getElementById("plane-preview");
const diagram = document.getElementById("diagram");
let wanted = "";
let isStale = false;
let isAsking = false;

async function draw() {
  isStale = true;
  if (isAsking || !layer) return;
  isAsking = true;
  while (isStale && wanted) {
    const asked = wanted;
    isStale = false;
    const html = await ask(`${root}/runs/${currentRun()}/preview?${asked}`).catch(() => "");
    if (asked === wanted) layer.innerHTML = html;
  }
  isAsking = false;
}

/** @param {EventTarget | null} target */
function preview(target) {
  const query = (target instanceof Element && target.closest("[data-preview]")?.getAttribute("data-preview")) || "";
  if (query === wanted) return;
  wanted = query;
  if (wanted) draw();
  else layer?.replaceChildren();
}

diagram?.addEventListener("pointerover", (event) => event.pointerType !== "touch" && preview(event.target));
diagram?.addEventListener("focusin", ({ target }) => {
  if (target instanceof Element && target.matches(":focus-visible")) preview(target);
});
// After a click the plane should show what the click did.
for (const type of ["pointerleave", "focusout", "click"]) diagram?.addEventListener(type, () => preview(null));
document.addEventListener("halfplane:frame", () => wanted && draw());
