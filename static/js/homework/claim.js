// The link for the whole class, where a student gives their id.
import { byId } from "../lib/dialogs.js";
import { at } from "../lib/exchanges.js";
import { leaveFor } from "../lib/navigation.js";
import { showTimes } from "./times.js";

const whose = byId("whose");

document.addEventListener("input", () => whose.replaceChildren());
// Back must not show the next person whose id was given.
addEventListener("pagehide", () => {
  document.querySelector("form")?.reset();
  whose.replaceChildren();
});
at(whose, "after:request", ({ response, text }) => {
  if (response.status < 400) leaveFor(JSON.parse(text).url);
});
showTimes();
