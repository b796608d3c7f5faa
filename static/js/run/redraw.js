// Putting a frame's panels on the page. htmx morphs those that hold something of the user's, such as a field being
// typed in. The rest are only pictures and text, and are patched node by node, which is several times quicker.
import { htmx } from "../lib/htmx.js";
import { hasWords, patch } from "./patch.js";

const PARTIAL = /<hx-partial hx-target="#([^"]+)"[^>]*>(.*?)<\/hx-partial>/gs;
const CONTROLS = "input, select, textarea, details, template, [hx-trigger], [hx-get], [hx-post]";
const STATEFUL = `[id], ${CONTROLS}`;

/** @typedef {{id: string, html: string, partial: string}} Panel */

/** @param {string} frame @returns {Panel[]} */
export const panelsIn = (frame) =>
  [...frame.matchAll(PARTIAL)].map(([partial, id = "", html = ""]) => ({ id, html, partial }));

/** @param {Panel[]} panels */
export async function redraw(panels) {
  const parser = document.createElement("template");
  let text = "";
  for (const { id, html, partial } of panels) {
    const shown = document.getElementById(id);
    if (!shown || shown.querySelector(STATEFUL)) {
      text += partial;
    } else {
      parser.innerHTML = html;
      patch(shown, /** @type {Element} */ (parser.content.firstElementChild));
    }
  }
  if (text) await htmx.swap({ text, sourceElement: document.body, target: document.body, swap: "none" });
}

/** Within a panel that htmx morphs, a sentence is still patched, so that it keeps its translation. */
export function startRedrawing() {
  htmx.registerExtension("sentences", {
    /** @param {Element} shown @param {{newNode: Element}} detail */
    htmx_before_morph_node(shown, { newNode }) {
      if (!hasWords(newNode) || newNode.matches(CONTROLS) || newNode.querySelector(STATEFUL)) return true;
      patch(shown, newNode);
      return false;
    },
  });
}
