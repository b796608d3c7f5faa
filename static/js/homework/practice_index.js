// Offers the way back to a problem that was left unfinished.
import { attempts } from "./practice_memory.js";

addEventListener("pageshow", () => {
  for (const link of document.querySelectorAll("a.unfinished")) {
    const last = attempts().find(({ kind }) => kind === link.parentElement?.dataset.kind);
    link.toggleAttribute("hidden", !last || last.isSolved);
    if (last) link.setAttribute("href", last.address);
  }
});
