// `/` is a fresh start. To someone who has worked here before, it offers the way back until they do something.
import { FRESH_START, presentRun } from "../lib/places.js";
import { currentRun, isIdle } from "./session.js";

const offer = document.getElementById("carry-on-offer");

function withdraw() {
  if (offer) offer.hidden = true;
}

if (offer) offer.hidden = !(presentRun() && currentRun() === FRESH_START && isIdle());
offer?.querySelector("button")?.addEventListener("click", withdraw);
document.addEventListener("halfplane:command", withdraw);
document.addEventListener("halfplane:frame", withdraw);
