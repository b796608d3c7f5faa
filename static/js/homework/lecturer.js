// The lecturer's pages. A navigation cannot send the key, so each is an empty frame that asks for its content.
import { authorization, root } from "../lib/identity.js";
import { leaveFor } from "../lib/navigation.js";
import { ask, persist, refusalIn, wordsOf } from "../lib/network.js";
import { inTab } from "../lib/storage.js";
import { showProblem } from "../lib/toast.js";

const REFRESH_INTERVAL = 10_000;
const id = encodeURIComponent(document.querySelector("main")?.dataset.homework ?? "");
const api = `${root}/api/v1/homework/${id}`;
const content = /** @type {HTMLElement} */ (document.getElementById("content"));
const keyForm = /** @type {HTMLFormElement} */ (document.getElementById("other-key"));

let shown = "";

/** Homework that a program set has a key of its own. */
function headers() {
  const key = inTab.get(`homework.${id}`);
  return key ? { Authorization: `Bearer ${key}` } : authorization;
}

async function load() {
  const reply = await persist(`${location.pathname}/content${location.search}`, { headers: headers() });
  keyForm.hidden = reply.response.status !== 403;
  if (!reply.response.ok) {
    shown = "";
    content.textContent = keyForm.hidden ? refusalIn(reply).cause : "";
  } else if (reply.text !== shown) {
    const focused = document.activeElement?.id;
    content.innerHTML = shown = reply.text;
    if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  }
}

/** @param {string} name */
async function download(name) {
  // Reading the reply as text dropped the byte-order mark, by which Excel knows UTF-8.
  const file = new Blob(["\ufeff", await ask(`${api}/${name}`, { headers: headers() })], { type: "text/csv" });
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file) });
  link.download = `halfplane-${name}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** @param {string} action "close" or "delete". */
async function confirmAndDo(action) {
  const dialog = /** @type {HTMLDialogElement} */ (document.getElementById(`${action}-dialog`));
  dialog.returnValue = "";
  dialog.showModal();
  await new Promise((closed) => dialog.addEventListener("close", closed, { once: true }));
  if (!dialog.returnValue) return;
  if (action === "close") return ask(`${api}/close`, { method: "POST", headers: headers() }).then(load);
  await ask(api, { method: "DELETE", headers: headers() });
  await leaveFor(`${root}/work`, "replace");
}

content.addEventListener("click", async ({ target }) => {
  if (target instanceof HTMLInputElement) target.select();
  if (!(target instanceof HTMLButtonElement)) return;
  try {
    if (target.dataset.download) await download(target.dataset.download);
    if (target.dataset.confirm) await confirmAndDo(target.dataset.confirm);
    if ("print" in target.dataset) print();
  } catch (error) {
    showProblem(wordsOf(error), target);
  }
});

keyForm.addEventListener("submit", async (event) => {
  event.preventDefault();
  inTab.set(`homework.${id}`, String(new FormData(keyForm).get("key")).trim());
  await load();
  if (keyForm.hidden) return;
  inTab.remove(`homework.${id}`);
  showProblem("That is not this homework's key.", keyForm.querySelector("input"));
});

async function refresh() {
  if (!document.hidden && content.querySelector("[data-refreshes=true]")) await load();
  setTimeout(refresh, REFRESH_INTERVAL);
}

load().then(() => setTimeout(refresh, REFRESH_INTERVAL));
