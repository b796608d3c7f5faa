// The entry of My work's part on a site: saving it all as a file, opening such a file, and deleting it all.
import { addAttempts, attempts } from "../homework/practice_memory.js";
import { byId } from "../lib/dialogs.js";
import { leavePage, ownKey, randomToken, root, takeNewKey } from "../lib/identity.js";
import { refusalIn } from "../lib/network.js";
import { sendWaiting } from "../lib/outbox.js";
import { noteRunOfStep } from "../lib/places.js";
import { save } from "../lib/saving.js";
import { forgetVisitor, inBrowser, inTab } from "../lib/storage.js";

/** Not .zip, which Safari would unpack. */
const FILE_NAME = "my-work.halfplane";
const LONGEST_WAIT = 120_000;

/**
 * Not by lib/network.js, which reads text and would give up on a large file.
 * @param {string} button It rests until the answer has come.
 * @param {string} path
 * @param {RequestInit} options
 * @returns {Promise<Response | null>} Null if it was refused.
 */
async function ask(button, path, options) {
  byId(button).toggleAttribute("disabled", true);
  byId("work-problem").hidden = true;
  await sendWaiting(LONGEST_WAIT);
  const headers = { Authorization: `Bearer ${ownKey()}`, ...options.headers };
  const response = await fetch(root + path, { method: "POST", ...options, headers }).catch(() => Response.error());
  byId(button).removeAttribute("disabled");
  if (response.ok) return response;
  Object.assign(byId("work-problem"), { textContent: refusalIn({ text: await response.text() }).cause, hidden: false });
  return null;
}

async function saveAll() {
  // The file may be opened on a site at another address.
  const practice = attempts().map((attempt) => ({ ...attempt, address: attempt.address.slice(root.length) }));
  const body = JSON.stringify({ solved: inBrowser.get("solved") ?? "", practice });
  const response = await ask("save-work", "/work/saved", { body, headers: { "Content-Type": "application/json" } });
  if (response) save(await response.blob(), FILE_NAME);
}

/** @param {File} file */
async function open(file) {
  const response = await ask("open-work", "/work/opened", { body: file });
  if (!response) return;
  const { added, already_here, remembered, bookmarks } = await response.json();
  const solved = [inBrowser.get("solved"), remembered.solved, ...bookmarks.solved].join(" ").split(" ");
  inBrowser.set("solved", [...new Set(solved.filter(Boolean))].join(" "));
  for (const attempt of remembered.practice) attempt.address = root + attempt.address;
  addAttempts(remembered.practice);
  if (bookmarks.run) inBrowser.set("run", bookmarks.run);
  for (const [step, copy] of Object.entries(bookmarks.steps)) noteRunOfStep(step, copy);
  inTab.set("news", { name: "opened", counts: { "runs-added": added, "runs-already-here": already_here } });
  leavePage();
}

async function forget() {
  if (!(await ask("forget-me", "/work", { method: "DELETE" }))) return;
  forgetVisitor(randomToken(), []);
  takeNewKey();
  inTab.set("news", { name: "forgotten" });
  leavePage();
}

const chooser = /** @type {HTMLInputElement} */ (byId("work-file"));
const dialog = /** @type {HTMLDialogElement} */ (byId("forget-dialog"));
byId("save-work").addEventListener("click", saveAll);
byId("open-work").addEventListener("click", () => chooser.click());
chooser.addEventListener("change", async () => {
  if (chooser.files?.[0]) await open(chooser.files[0]);
  chooser.value = "";
});
byId("forget-me").addEventListener("click", () => Object.assign(dialog, { returnValue: "" }).showModal());
dialog.addEventListener("close", () => dialog.returnValue && forget());

// Or a browser that is short of room may delete the work. Firefox asks the user, so this is the page to do it on.
navigator.storage.persist();

const news = inTab.get("news");
inTab.remove("news");
document.getElementById(`news-${news?.name}`)?.removeAttribute("hidden");
for (const [id, count] of Object.entries(news?.counts ?? {})) byId(id).textContent = count;
