// Saving the browser's key, going back to a saved one, and leaving a shared computer.
import { byId } from "../lib/dialogs.js";
import { leavePage, ownKey, randomToken, root, takeNewKey } from "../lib/identity.js";
import { once, refusalIn } from "../lib/network.js";
import { sendWaiting } from "../lib/outbox.js";
import { noteRunOfStep } from "../lib/places.js";
import { forgetVisitor, inBrowser, inTab } from "../lib/storage.js";

const LONGEST_FILE = 10_000;

/**
 * Whether the key exists outside this browser. Null if it may: it has been shown, or is from before this was recorded.
 * @returns {"none" | "saved" | null}
 */
const copiesOfKey = () => inBrowser.get("key-copies")?.[ownKey()] ?? null;

/** What letting go of the present key would cost, as far as anyone can tell. */
async function risks() {
  const isSent = await sendWaiting();
  const { response, text } = await once(`${root}/work/key`, { prompt: true });
  const standing = response.ok ? JSON.parse(text) : null;
  const isSaved = copiesOfKey() === "saved" || standing?.was_restored;
  const unsaved = !isSaved && (standing?.owns_anything ?? true);
  const neverSaved = copiesOfKey() === "none";
  return { unsent: !isSent, unsaved, "never-saved": unsaved && neverSaved, "maybe-saved": unsaved && !neverSaved };
}

/**
 * Open a dialog, and give the value of the button that closes it.
 * @param {string} id
 * @param {Record<string, boolean> | Promise<Record<string, boolean>>} facts They decide which `data-if` parts show.
 * @returns {Promise<string>}
 */
async function choice(id, facts) {
  const dialog = /** @type {HTMLDialogElement} */ (byId(id));
  /** @param {Record<string, boolean>} known */
  function show(known) {
    for (const part of dialog.querySelectorAll("[data-if]"))
      part.toggleAttribute("hidden", !known[part.getAttribute("data-if") ?? ""]);
  }
  const closed = new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  show({ sending: true });
  dialog.returnValue = "";
  dialog.showModal();
  show({ ready: true, ...(await facts) });
  await closed;
  return dialog.returnValue;
}

/** @returns {Promise<void>} */
async function forget() {
  const atRisk = risks();
  if (!(await choice("forget-dialog", atRisk))) return;
  // Another tab may have been used while the question was open.
  if (!(await atRisk).unsent && !(await sendWaiting())) return forget();
  forgetVisitor(randomToken(), []);
  takeNewKey();
  inTab.set("news", "forgotten");
  leavePage();
}

/**
 * @param {string} text The key alone, or anything that has it inside, as its file does.
 * @returns {Promise<string | void>} Why that could not be done.
 */
async function restore(text) {
  const found = text.match(/\b[0-9a-f]{48}\b/i)?.[0].toLowerCase() ?? text.trim();
  if (!/^[!-~]{16,200}$/.test(found)) return "That holds no key. A key is 48 letters and digits.";
  /** @param {boolean} move */
  const bookmarksOfIt = (move) => once(`${root}/work/key`, { method: "POST", json: { key: found, move } });
  let bookmarks = await bookmarksOfIt(false);
  if (bookmarks.response.ok && found !== ownKey()) {
    const atRisk = await risks();
    if (atRisk.unsent) return "Some changes are still waiting to be sent. Try again when they have gone.";
    const wish = atRisk.unsaved ? await choice("restore-dialog", atRisk) : "leave";
    if (!wish) return;
    if (wish === "leave") forgetVisitor(randomToken(), ["theme", "guide", "practice"]);
    else if (copiesOfKey() === "none") bookmarks = await bookmarksOfIt(true);
    else return "This browser’s key has just been saved, so its work stays with it. Restore again.";
  }
  if (!bookmarks.response.ok) return refusalIn(bookmarks).cause;
  const { run, steps, solved } = JSON.parse(bookmarks.text);
  if (run) inBrowser.set("run", run);
  inTab.remove("run");
  for (const [step, copy] of Object.entries(steps)) noteRunOfStep(step, copy);
  inBrowser.set("solved", [...new Set([...solved, ...(inBrowser.get("solved") ?? "").split(" ")])].join(" ").trim());
  inBrowser.set("key-copies", { [found]: "saved" });
  inBrowser.set("key", found);
  inTab.set("news", "restored");
  leavePage();
}

/** @param {string} text */
async function tryToRestore(text) {
  byId("key-problem").hidden = true;
  const cause = await restore(text);
  if (cause) Object.assign(byId("key-problem"), { textContent: cause, hidden: false });
}

function noteThatItMayBeCopied() {
  if (copiesOfKey() === "none") inBrowser.remove("key-copies");
}

/** @param {Element} link */
function offerTheFile(link) {
  const advice = `This is a Halfplane key. Keep it to yourself, and restore it at ${location.origin}${root}/work`;
  link.setAttribute("href", URL.createObjectURL(new Blob([`${ownKey()}\n\n${advice}\n`], { type: "text/plain" })));
  link.addEventListener("click", () => {
    inBrowser.set("key-copies", { [ownKey()]: "saved" });
    for (const warning of document.querySelectorAll("[data-if=never-saved], [data-if=maybe-saved]"))
      warning.setAttribute("hidden", "");
    link.closest("dialog")?.querySelector("[data-if=just-saved]")?.removeAttribute("hidden");
  });
  // From its menu it can be saved with no click.
  link.addEventListener("contextmenu", noteThatItMayBeCopied);
}

export function startKey() {
  const [own, saved, chooser] = /** @type {HTMLInputElement[]} */ (["own-key", "saved-key", "key-file"].map(byId));
  document.querySelectorAll("a[download]").forEach(offerTheFile);
  byId("show-key").addEventListener("click", () => {
    noteThatItMayBeCopied();
    Object.assign(own, { value: ownKey(), hidden: !own.hidden });
    byId("show-key").textContent = own.hidden ? "Show it" : "Hide it";
    own.select();
  });
  document.getElementById(`news-${inTab.get("news")}`)?.removeAttribute("hidden");
  inTab.remove("news");
  byId("forget-me").addEventListener("click", forget);
  byId("choose-key").addEventListener("click", () => chooser.click());
  chooser.addEventListener("change", async () => {
    const text = await chooser.files?.[0]?.slice(0, LONGEST_FILE).text();
    chooser.value = "";
    if (text !== undefined) await tryToRestore(text);
  });
  byId("restore-key").addEventListener("submit", () => tryToRestore(saved.value));
}
