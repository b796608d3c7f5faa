// Saving the browser's key, and going back to a saved one.
import { kept, key, root } from "./identity.js";
import { ask, wordsOf } from "./network.js";
import { allSent } from "./outbox.js";
import { noteRunOfStep } from "./places.js";
import { inBrowser, inTab } from "./storage.js";

/** @param {string} id */
const element = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
const [own, saved, chooser, problem] = ["own-key", "saved-key", "key-file", "key-problem"].map(element);
const LONGEST_FILE = 10_000;

/** @param {string} text The key alone, or anything that has it inside, as its file does. */
async function restore(text) {
  problem.hidden = true;
  try {
    const found = text.match(/\b[0-9a-f]{48}\b/i)?.[0].toLowerCase() ?? text.trim();
    if (!/^[!-~]{16,200}$/.test(found)) throw new Error("That holds no key. A key is 48 letters and digits.");
    await allSent();
    const { run, steps, solved } = JSON.parse(await ask(`${root}/work/key`, { method: "POST", json: { key: found } }));
    if (run) inBrowser.set("run", run);
    inTab.remove("run");
    for (const [step, copy] of Object.entries(steps)) noteRunOfStep(step, copy);
    kept("solved", [...new Set([...solved, ...(kept("solved") ?? "").split(" ")])].join(" ").trim());
    kept("key", found);
    location.reload();
  } catch (error) {
    Object.assign(problem, { textContent: wordsOf(error), hidden: false });
  }
}

const file = `${key}\n\nThis is a Halfplane key. Keep it to yourself, and restore it at ${location.origin}${root}/work\n`;
element("download-key").setAttribute("href", URL.createObjectURL(new Blob([file], { type: "text/plain" })));
element("show-key").addEventListener("click", () => {
  Object.assign(own, { value: key, hidden: !own.hidden });
  element("show-key").textContent = own.hidden ? "Show it" : "Hide it";
  own.select();
});

element("choose-key").addEventListener("click", () => chooser.click());
chooser.addEventListener("change", async () => {
  const text = await chooser.files?.[0]?.slice(0, LONGEST_FILE).text();
  chooser.value = "";
  if (text !== undefined) await restore(text);
});
element("restore-key").addEventListener("submit", (event) => {
  event.preventDefault();
  restore(saved.value);
});
