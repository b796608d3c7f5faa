// `/` is a fresh start. To someone who has worked here before, it offers the way back until they do something.
import { on } from "../lib/events.js";
import { FRESH_START, presentRun } from "../lib/places.js";
import { currentRun, isIdle } from "./session.js";

export function startCarryOn() {
  const offer = document.getElementById("carry-on-offer");
  if (!offer) return;
  const dismiss = () => offer.toggleAttribute("hidden", true);
  offer.hidden = !(presentRun() && currentRun() === FRESH_START && isIdle());
  offer.querySelector("button")?.addEventListener("click", dismiss);
  on("command", dismiss);
  on("frame", dismiss);
}
