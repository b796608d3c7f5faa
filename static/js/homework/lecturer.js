// The lecturer's pages. A navigation cannot send the key, so each is an empty frame that asks for its content.
import { byId } from "../lib/dialogs.js";
import { exchangeOf } from "../lib/exchanges.js";
import { refresh } from "../lib/htmx.js";
import { root } from "../lib/identity.js";
import { leaveFor } from "../lib/navigation.js";
import { once, refusalIn } from "../lib/network.js";
import { save } from "../lib/saving.js";
import { inTab } from "../lib/storage.js";
import { showProblem } from "../lib/toast.js";

const content = byId("content");
const keyForm = /** @type {HTMLFormElement} */ (byId("other-key"));
/** Homework that a program set has a key of its own, which the tab keeps under this name. */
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
document.addEventListener("htmx:finally:request", (event) => {
  const { sourceElement, request, response } = exchangeOf(event);
  if (!response) return;
  if (request.method === "GET") {
    keyForm.hidden = response.status !== 403;
    if (response.status >= 400) content.replaceChildren();
    if (keyForm.hidden || !inTab.get(otherKey)) return;
    inTab.remove(otherKey);
    showProblem("That is not this homework's key.", keyForm.querySelector("input"));
  } else if (response.status < 400) {
    sourceElement.closest("dialog")?.close();
    if (request.method === "DELETE") leaveFor(`${root}/work`, "replace");
  }
});

content.addEventListener("click", ({ target }) => {
  if (target instanceof HTMLInputElement) target.select();
  if (!(target instanceof HTMLButtonElement)) return;
  if (target.dataset.download) download(target, target.dataset.download);
  if (target.dataset.opens) /** @type {HTMLDialogElement} */ (byId(target.dataset.opens)).showModal();
  if ("print" in target.dataset) print();
});

keyForm.addEventListener("submit", () => {
  inTab.set(otherKey, String(new FormData(keyForm).get("key")).trim());
  refresh(content);
});

refresh(content);
