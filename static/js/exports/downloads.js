// Links to files. Left to itself, a browser would show nothing while one is made, never wait its turn at a busy server,
// and never give the reason for a refusal.

import { at } from "../lib/exchanges.js";
import { save } from "../lib/saving.js";

/** @param {HTMLElement} holder */
export function startDownloads(holder) {
  at(holder, "after:request", ({ sourceElement, response, text }) => {
    const name = sourceElement.dataset.savedAs;
    // Reading a reply as text drops the byte-order mark, which a spreadsheet needs.
    const mark = name?.endsWith(".csv") ? "\uFEFF" : "";
    if (name && response.raw.ok) save(new Blob([mark, text], { type: "application/octet-stream" }), name);
    return !name;
  });
}
