// The Export dialog's links whose files need the key, take seconds or may be refused. Left to itself, a browser would show
// nothing meanwhile, and never the reason.
import { byId, say } from "../lib/dialogs.js";
import { ask, wordsOf } from "../lib/network.js";
import { save } from "../lib/saving.js";

const underWay = new Set();

byId("export-body").addEventListener("click", async (event) => {
  const link = event.target instanceof Element && event.target.closest("a[data-saved-as]");
  if (!(link instanceof HTMLAnchorElement)) return;
  event.preventDefault();
  const [status, name] = [byId("download-status"), link.dataset.savedAs ?? ""];
  if (underWay.has(link)) return;
  underWay.add(link);
  say(status, `Making ${name}…`, "hint");
  try {
    // Reading a reply as text drops the byte-order mark, which a spreadsheet needs.
    const mark = name.endsWith(".csv") ? "\uFEFF" : "";
    save(new Blob([mark, await ask(link.href)], { type: "application/octet-stream" }), name);
    if (underWay.size === 1) status.replaceChildren();
  } catch (error) {
    say(status, wordsOf(error), "problem");
  } finally {
    underWay.delete(link);
  }
});
