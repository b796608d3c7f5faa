// My work: its lists, renaming and deleting a run, and going back into a class.
import { enterClass } from "../classroom/entrance.js";
import { byId } from "../lib/dialogs.js";
import { exchangeOf } from "../lib/exchanges.js";
import { refresh } from "../lib/htmx.js";
import { refusalIn } from "../lib/network.js";
import { allSent, post } from "../lib/outbox.js";
import { forgetRun } from "../lib/places.js";
import { showProblem } from "../lib/toast.js";
import { startKey } from "./key.js";

const LIST = "[hx-trigger=refresh]";
const runs = byId("runs");
const dates = new Intl.DateTimeFormat("en-GB", { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" });

/** @param {HTMLInputElement} field */
async function rename(field) {
  const card = /** @type {HTMLElement} */ (field.closest("li"));
  const [name, was] = [field.value, field.dataset.sent ?? field.defaultValue];
  field.dataset.sent = name;
  card.querySelector("button")?.setAttribute("hx-confirm", `Delete “${name || was}”? This cannot be undone.`);
  const reply = await post({ method: "PATCH", path: `/api/v1/runs/${card.dataset.id}`, json: { name, was } });
  if (field.dataset.sent === name) delete field.dataset.sent;
  if (reply?.response.ok) field.defaultValue = JSON.parse(reply.text).name;
  else if (reply) showProblem(refusalIn(reply).cause, field);
  if (reply?.response.status === 409) return refresh(runs);
  if (reply && field.value === name) field.value = field.defaultValue;
  card.querySelector("a")?.setAttribute("aria-label", `Open ${field.defaultValue}`);
}

/** @param {Element} card Of a run that has just been deleted. */
function beforeRemoving(card) {
  forgetRun(card.getAttribute("data-id") ?? "");
  const neighbour = card.nextElementSibling ?? card.previousElementSibling;
  if (neighbour) /** @type {HTMLElement | null} */ (neighbour.querySelector("a, button"))?.focus();
  else refresh(/** @type {Element} */ (card.closest(LIST)));
}

runs.addEventListener("change", ({ target }) => target instanceof HTMLInputElement && rename(target));
// Cards may have been deleted since the button was drawn.
runs.addEventListener("htmx:config:request", (event) => {
  const { sourceElement, request } = exchangeOf(event);
  if (sourceElement.id === "more")
    /** @type {FormData} */ (request.body).set("offset", String(runs.querySelectorAll("[data-id]").length));
});
document.addEventListener("htmx:before:swap", (event) => {
  const { request, target } = exchangeOf(event);
  if (request.method === "DELETE") beforeRemoving(target);
});
document.addEventListener("htmx:before:settle", () => {
  for (const time of document.querySelectorAll("time")) time.textContent = dates.format(new Date(time.dateTime));
});
byId("classes").addEventListener("htmx:after:request", (event) => {
  const exchange = exchangeOf(event);
  if (exchange.request.method === "POST" && exchange.response.status < 400) enterClass(exchange);
});

if (document.getElementById("key")) startKey();
// Whatever an earlier page left unsent may be about to make a run.
allSent().then(() => document.querySelectorAll(LIST).forEach(refresh));
