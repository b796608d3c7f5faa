// The wall asks for its tiles only while it can be seen. The document hears `halfplane:projected`, with the class's
// new state, when one of its buttons has moved the projector.
import { byId } from "../lib/dialogs.js";
import { announce } from "../lib/events.js";
import { exchangeOf } from "../lib/exchanges.js";
import { refusalIn } from "../lib/network.js";
import { inBrowser } from "../lib/storage.js";

/** @param {Event} event */
function hear(event) {
  const { sourceElement, response, text } = exchangeOf(event);
  if (sourceElement.matches(".work, #wall-come-back") && response.status < 400) announce("projected", JSON.parse(text));
  if (sourceElement.id !== "wall-watch" || response.status < 400) return;
  if (!["code", "Authorization"].includes(refusalIn({ text }).field)) return;
  sourceElement.toggleAttribute("data-over", true);
  for (const id of ["wall-tiles", "wall-count"]) byId(id).replaceChildren();
}

export function startWall() {
  const wall = /** @type {HTMLElement} */ (document.querySelector(".wall"));
  wall.addEventListener("htmx:after:request", hear);
  wall.addEventListener("htmx:config:request", (event) => {
    if (document.hidden || exchangeOf(event).sourceElement.closest("[data-over], dialog:not([open])"))
      event.preventDefault();
  });
  const anonymous = /** @type {HTMLInputElement} */ (byId("wall-anonymous"));
  anonymous.checked = inBrowser.get("anonymous") === "true";
  anonymous.addEventListener("change", () => inBrowser.set("anonymous", String(anonymous.checked)));
}
