// The Share and Export dialogs. Each is drawn by the server when it opens, for the run as it is then.
import "./downloads.js";
import "./figures.js";
import "./slides.js";
import { byId, dialogNamed, say } from "../lib/dialogs.js";
import { root } from "../lib/identity.js";
import { ask, wait, wordsOf } from "../lib/network.js";
import { currentRun, isIdle } from "../run/session.js";
import { setPlaying } from "../run/transport.js";

const share = dialogNamed("share");
const exporting = dialogNamed("export");
let trying = new AbortController();

/**
 * @param {HTMLDialogElement} dialog
 * @param {string} name
 */
async function show(dialog, name) {
  const body = byId(`${name}-body`);
  // What is taken away should be what is on screen.
  setPlaying(false);
  say(body, "One moment…", "hint");
  dialog.showModal();
  while (!isIdle()) await wait(20);
  try {
    body.innerHTML = await ask(`${root}/files/${name}/${currentRun()}`);
    return true;
  } catch (error) {
    say(body, wordsOf(error), "problem");
    return false;
  }
}

function writeLinks() {
  /** @param {string} name */
  const ticked = (name) =>
    Array.from(share.querySelectorAll(`#share-options [name="${name}"]:checked`), (box) => box.getAttribute("value"));
  let address = new URL(location.href);
  for (const field of /** @type {NodeListOf<HTMLInputElement>} */ (share.querySelectorAll("[data-address]"))) {
    address = new URL(field.dataset.address ?? "", location.href);
    const asked = ["hide", "embed"].filter((name) => ticked(name).length);
    address.search = asked.map((name) => `${name}=${ticked(name).join(",")}`).join("&");
    field.value = address.href;
  }
  document
    .getElementById("share-local")
    ?.toggleAttribute("hidden", !/^(localhost|127\.|\[::1])/.test(address.hostname));
  // The last link is the self-contained one or the frozen copy's, and those outlive the run.
  if (!ticked("embed").length) address.search += `${address.search ? "&" : ""}embed=1`;
  const frame = document.getElementById("share-frame");
  if (!(frame instanceof HTMLInputElement)) return;
  frame.value = `<iframe src="${address.href.replaceAll("&", "&amp;")}" title="Halfplane" width="100%" height="680"></iframe>`;
}

/** @param {HTMLElement} button */
async function freeze(button) {
  const holder = byId("share-freezing");
  const status = /** @type {HTMLElement} */ (holder.lastElementChild);
  say(status, "Making a frozen copy…", "hint");
  try {
    holder.innerHTML = await ask(button.dataset.freeze ?? "", { method: "POST" });
    writeLinks();
    holder.querySelector("input")?.focus();
  } catch (error) {
    say(status, wordsOf(error), "problem");
  }
}

/** @param {HTMLElement} button */
async function copy(button) {
  const field = /** @type {HTMLInputElement} */ (byId(button.dataset.copy ?? ""));
  field.focus();
  field.select();
  let copied = true;
  try {
    await navigator.clipboard.writeText(field.value);
  } catch {
    // There is no clipboard object over plain HTTP.
    copied = document.execCommand("copy");
  }
  button.textContent = copied ? "Copied" : "Press Ctrl+C";
  await wait(2000);
  button.textContent = "Copy";
}

async function tryTheInput() {
  const form = /** @type {HTMLFormElement} */ (byId("try-form"));
  trying.abort();
  trying = new AbortController();
  const { signal } = trying;
  try {
    byId("try-answer").innerHTML = await ask(form.action, { method: "POST", body: new FormData(form), signal });
  } catch (error) {
    if (!signal.aborted) say(byId("try-answer"), wordsOf(error), "problem");
  }
}

byId("share").addEventListener("click", async () => {
  if (await show(share, "share")) writeLinks();
});
byId("share-body").addEventListener("change", writeLinks);
byId("share-body").addEventListener("click", ({ target }) => {
  if (target instanceof HTMLElement && target.dataset.copy) copy(target);
  else if (target instanceof HTMLElement && target.dataset.freeze) freeze(target);
  else if (target instanceof HTMLInputElement && target.readOnly) target.select();
});

byId("export").addEventListener("click", async () => {
  if (!(await show(exporting, "export"))) return;
  for (const button of /** @type {NodeListOf<HTMLButtonElement>} */ (exporting.querySelectorAll("[data-figure]"))) {
    button.disabled = !document.querySelector(button.dataset.figure ?? "")?.getClientRects().length;
  }
  tryTheInput();
});
exporting.addEventListener(
  "input",
  ({ target }) => byId("try-form").contains(/** @type {Node} */ (target)) && tryTheInput(),
);
byId("export-body").addEventListener("submit", (event) => event.preventDefault());
