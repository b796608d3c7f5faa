// My work: its lists, renaming and deleting a run, and going back into a class.
import "./key.js";
import { enterClass } from "../classroom/api.js";
import { root } from "../lib/identity.js";
import { persist, refusalIn } from "../lib/network.js";
import { allSent, post } from "../lib/outbox.js";
import { forgetRun } from "../lib/places.js";
import { showProblem } from "../lib/toast.js";

const runs = /** @type {HTMLElement} */ (document.getElementById("runs"));
const dates = new Intl.DateTimeFormat("en-GB", { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" });

/**
 * @param {HTMLElement} list
 * @param {number} [offset] How many of its items to keep.
 */
async function fill(list, offset = 0) {
  const reply = await persist(`${list.dataset.fragment}${offset ? `?offset=${offset}` : ""}`);
  if (!reply.response.ok) return showProblem(refusalIn(reply).cause, list);
  for (const item of [...list.children].slice(offset)) item.remove();
  list.insertAdjacentHTML("beforeend", reply.text);
  for (const time of list.querySelectorAll("time")) time.textContent = dates.format(new Date(time.dateTime));
}

/** @param {Element} part */
const pathOf = (part) => `/api/v1/runs/${part.closest("li")?.dataset.id}`;

/** @param {HTMLInputElement} field */
async function rename(field) {
  const [path, name, was] = [pathOf(field), field.value, field.dataset.sent ?? field.defaultValue];
  field.dataset.sent = name;
  const reply = await post({ method: "PATCH", path, json: { name, was } });
  if (field.dataset.sent === name) delete field.dataset.sent;
  if (reply?.response.ok) field.defaultValue = JSON.parse(reply.text).name;
  else if (reply) showProblem(refusalIn(reply).cause, field);
  if (reply?.response.status === 409) return fill(runs);
  if (reply && field.value === name) field.value = field.defaultValue;
  field.parentElement?.querySelector("a")?.setAttribute("aria-label", `Open ${field.defaultValue}`);
}

/** @param {HTMLElement} button */
async function remove(button) {
  const card = /** @type {HTMLElement} */ (button.closest("li"));
  const list = /** @type {HTMLElement} */ (card.closest("[data-fragment]"));
  const question = card.dataset.question ?? `Delete “${card.querySelector("input")?.value}”?`;
  if (!confirm(`${question} This cannot be undone.`)) return;
  const reply = await persist(root + pathOf(button), { method: "DELETE" });
  if (!reply.response.ok && reply.response.status !== 404) return showProblem(refusalIn(reply).cause, button);
  forgetRun(card.dataset.id ?? "");
  const neighbour = card.nextElementSibling ?? card.previousElementSibling;
  card.remove();
  if (neighbour) /** @type {HTMLElement | null} */ (neighbour.querySelector("a, button"))?.focus();
  else await fill(list);
}

runs.addEventListener("change", ({ target }) => target instanceof HTMLInputElement && rename(target));
document.addEventListener("click", async ({ target }) => {
  const button = target instanceof Element ? target.closest("button") : null;
  if (!button) return;
  const { enter, role } = button.dataset;
  if ("delete" in button.dataset) await remove(button);
  if ("more" in button.dataset) await fill(runs, runs.querySelectorAll("[data-id]").length);
  const cause = enter && (await enterClass(enter, role === "student"));
  if (cause) showProblem(cause, button);
});

// Whatever an earlier page left unsent may be about to make a run.
allSent().then(() => {
  for (const list of document.querySelectorAll("[data-fragment]")) fill(/** @type {HTMLElement} */ (list));
});
