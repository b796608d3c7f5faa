// The lecturer's pages. A navigation cannot send the key, so each is an empty frame that asks for its content.
import { startCopying } from "../lib/copying.js";
import { byId } from "../lib/dialogs.js";
import { at, exchangeOf } from "../lib/exchanges.js";
import { refresh } from "../lib/htmx.js";
import { root } from "../lib/identity.js";
import { leaveFor } from "../lib/navigation.js";
import { once, refusalIn } from "../lib/network.js";
import { save } from "../lib/saving.js";
import { inTab } from "../lib/storage.js";
import { showProblem } from "../lib/toast.js";
import { narrowPapers } from "./finding.js";
import { startRoster } from "./roster.js";
import { fillInDue, showTimes, startDueFields } from "./times.js";

const content = byId("content");
const keyForm = /** @type {HTMLFormElement} */ (byId("other-key"));
/** The tab keeps an assistant's key under this name, or that of homework that a program set. */
const otherKey = `homework.${content.parentElement?.dataset.homework}`;
/** @returns {Record<string, string>} */
const headers = () => (inTab.get(otherKey) ? { Authorization: `Bearer ${inTab.get(otherKey)}` } : {});

/** @param {HTMLElement} button @param {string} url */
async function download(button, url) {
  const reply = await once(url, { headers: headers() });
  if (!reply.response.ok) return showProblem(refusalIn(reply).cause, button);
  // Reading the reply as text dropped the byte-order mark, by which Excel knows UTF-8.
  save(new Blob(["\ufeff", reply.text], { type: "text/csv" }), `halfplane-${url.split("/").pop()}`);
}

document.addEventListener("htmx:config:request", (event) =>
  Object.assign(exchangeOf(event).request.headers, headers()),
);
at(document, "finally:request", ({ sourceElement, request, response, text }) => {
  if (!response) return;
  if (request.method === "GET") {
    keyForm.hidden = response.status !== 403;
    if (response.status >= 400) content.replaceChildren();
    if (keyForm.hidden || !inTab.get(otherKey)) return;
    inTab.remove(otherKey);
    showProblem("That is not this homework's key, or it has been withdrawn.", keyForm.querySelector("input"));
  } else if (response.status < 400 && sourceElement.id === "set-again") {
    inTab.set("homework", JSON.parse(text));
    leaveFor(`${root}/homework`);
  } else if (response.status < 400 && sourceElement.id === "confirm-delete") leaveFor(`${root}/work`, "replace");
});
at(content, "before:swap", ({ sourceElement, target }) => {
  if (target === content) sourceElement.closest("dialog")?.close();
});
// The page follows the class, and must not take away what is being typed.
content.addEventListener("htmx:before:morph:node", (event) => {
  const { oldNode } = /** @type {CustomEvent} */ (event).detail;
  if (oldNode instanceof HTMLDialogElement && oldNode.open) event.preventDefault();
});
document.addEventListener("htmx:before:settle", () => {
  showTimes();
  narrowPapers();
});
content.addEventListener("input", narrowPapers);

/** The page does not show the papers that were just added, or the change for which this was refused. @param {Event} event */
function catchUp({ target }) {
  if (/** @type {Element} */ (target).querySelector("#added, [data-refusal]:not([hidden])")) refresh(content);
}
content.addEventListener("close", catchUp, { capture: true });

/** @param {HTMLDialogElement} dialog */
function open(dialog) {
  dialog.querySelector("form")?.reset();
  dialog.querySelector("[data-refusal]")?.setAttribute("hidden", "");
  fillInDue(dialog);
  dialog.showModal();
}

content.addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLButtonElement)) return;
  if (target.dataset.download) download(target, target.dataset.download);
  if (target.dataset.opens) open(/** @type {HTMLDialogElement} */ (byId(target.dataset.opens)));
  if ("closes" in target.dataset) target.closest("dialog")?.close();
  if ("print" in target.dataset) print();
  if (target.id !== "stop-marking") return;
  inTab.remove(otherKey);
  refresh(content);
});

/** The key leaves the address, where the next person at this computer would find it. */
function takeAssistantsKey() {
  const key = new URLSearchParams(location.hash.slice(1)).get("assistant")?.match(/[a-z2-7]+/)?.[0];
  if (!key) return;
  inTab.set(otherKey, key);
  history.replaceState(history.state, "", location.pathname + location.search);
}

addEventListener("hashchange", () => {
  takeAssistantsKey();
  refresh(content);
});
keyForm.addEventListener("submit", () => {
  inTab.set(otherKey, String(new FormData(keyForm).get("key")).trim());
  refresh(content);
});

takeAssistantsKey();
startCopying(content);
startDueFields();
startRoster();
refresh(content);
