// Saving the browser's key, going back to a saved one, and leaving a shared computer.
import { byId } from "../lib/dialogs.js";
import { kept, key, leavePage, randomToken, root, takeNewKey } from "../lib/identity.js";
import { ask, wordsOf } from "../lib/network.js";
import { sendWaiting } from "../lib/outbox.js";
import { noteRunOfStep } from "../lib/places.js";
import { forgetVisitor, inBrowser, inTab } from "../lib/storage.js";

const [own, saved, chooser] = /** @type {HTMLInputElement[]} */ (["own-key", "saved-key", "key-file"].map(byId));
const LONGEST_FILE = 10_000;

/**
 * Whether the key exists outside this browser. Null if it may: it has been shown, or is from before this was recorded.
 * @returns {"none" | "saved" | null}
 */
const copiesOfKey = () => inBrowser.get("key-copies")?.[key] ?? null;

/** What letting go of the present key would cost, as far as anyone can tell. */
async function risks() {
  const isSent = await sendWaiting();
  const standing = await ask(`${root}/work/key`, { prompt: true }).then(JSON.parse, () => null);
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

/** @param {string} text The key alone, or anything that has it inside, as its file does. */
async function restore(text) {
  const found = text.match(/\b[0-9a-f]{48}\b/i)?.[0].toLowerCase() ?? text.trim();
  if (!/^[!-~]{16,200}$/.test(found)) throw new Error("That holds no key. A key is 48 letters and digits.");
  /** @param {boolean} move */
  const bookmarksOfIt = (move) => ask(`${root}/work/key`, { method: "POST", json: { key: found, move } });
  let bookmarks = await bookmarksOfIt(false);
  if (found !== key) {
    const atRisk = await risks();
    if (atRisk.unsent) throw new Error("Some changes are still waiting to be sent. Try again when they have gone.");
    const wish = atRisk.unsaved ? await choice("restore-dialog", atRisk) : "leave";
    if (!wish) return;
    if (wish === "leave") forgetVisitor(randomToken(), ["theme", "guide", "practice"]);
    else if (copiesOfKey() === "none") bookmarks = await bookmarksOfIt(true);
    else throw new Error("This browser’s key has just been saved, so its work stays with it. Restore again.");
  }
  const { run, steps, solved } = JSON.parse(bookmarks);
  if (run) inBrowser.set("run", run);
  inTab.remove("run");
  for (const [step, copy] of Object.entries(steps)) noteRunOfStep(step, copy);
  kept("solved", [...new Set([...solved, ...(kept("solved") ?? "").split(" ")])].join(" ").trim());
  inBrowser.set("key-copies", { [found]: "saved" });
  kept("key", found);
  inTab.set("news", "restored");
  leavePage();
}

/** @param {string} text */
async function tryToRestore(text) {
  const problem = byId("key-problem");
  problem.hidden = true;
  await restore(text).catch((error) => Object.assign(problem, { textContent: wordsOf(error), hidden: false }));
}

const file = `${key}\n\nThis is a Halfplane key. Keep it to yourself, and restore it at ${location.origin}${root}/work\n`;
for (const link of document.querySelectorAll("a[download]")) {
  link.setAttribute("href", URL.createObjectURL(new Blob([file], { type: "text/plain" })));
  link.addEventListener("click", () => {
    inBrowser.set("key-copies", { [key]: "saved" });
    for (const warning of document.querySelectorAll("[data-if=never-saved], [data-if=maybe-saved]"))
      warning.setAttribute("hidden", "");
    link.closest("dialog")?.querySelector("[data-if=just-saved]")?.removeAttribute("hidden");
  });
  // From its menu it can be saved with no click.
  link.addEventListener("contextmenu", noteThatItMayBeCopied);
}

function noteThatItMayBeCopied() {
  if (copiesOfKey() === "none") inBrowser.remove("key-copies");
}

byId("show-key").addEventListener("click", () => {
  noteThatItMayBeCopied();
  Object.assign(own, { value: key, hidden: !own.hidden });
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
byId("restore-key").addEventListener("submit", (event) => {
  event.preventDefault();
  tryToRestore(saved.value);
});
