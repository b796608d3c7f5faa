// The Export dialog's links whose files take seconds to make, or may be refused. Left to itself, a browser would show
// nothing meanwhile, and never the reason.
import { byId, say } from "./dialogs.js";
import { save } from "./files_saving.js";
import { ask, wordsOf } from "./network.js";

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
    save(new Blob([await ask(link.href)], { type: "application/octet-stream" }), name);
    if (underWay.size === 1) status.replaceChildren();
  } catch (error) {
    say(status, wordsOf(error), "problem");
  } finally {
    underWay.delete(link);
  }
});
