// Putting a frame's panels on the page. htmx morphs those that hold something of the user's, such as a field being
// typed in. The rest are only pictures and text, and are patched node by node, which is several times quicker.
import { htmx } from "../lib/htmx.js";

const PARTIAL = /<hx-partial hx-target="#([^"]+)"[^>]*>(.*?)<\/hx-partial>/gs;
const STATEFUL = "[id], input, select, textarea, details, template";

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

/** @param {ChildNode} shown @param {ChildNode} wanted It may be taken apart. */
function patch(shown, wanted) {
  if (shown.nodeName !== wanted.nodeName) {
    shown.replaceWith(wanted);
  } else if (shown instanceof Element && wanted instanceof Element) {
    if (shown.isEqualNode(wanted)) return;
    patchAttributes(shown, wanted);
    patchChildren(shown, wanted);
  } else if (shown.nodeValue !== wanted.nodeValue) {
    shown.nodeValue = wanted.nodeValue;
  }
}

/** @param {Element} shown @param {Element} wanted */
function patchAttributes(shown, wanted) {
  for (const name of shown.getAttributeNames()) if (!wanted.hasAttribute(name)) shown.removeAttribute(name);
  for (const name of wanted.getAttributeNames()) {
    const value = wanted.getAttribute(name) ?? "";
    if (shown.getAttribute(name) !== value) shown.setAttribute(name, value);
  }
}

/** @param {Element} shown @param {Element} wanted */
function patchChildren(shown, wanted) {
  let [old, fresh] = [shown.firstChild, wanted.firstChild];
  while (old || fresh) {
    const [nextOld, nextFresh] = [old?.nextSibling ?? null, fresh?.nextSibling ?? null];
    if (old && fresh) patch(old, fresh);
    else if (fresh) shown.append(fresh);
    else old?.remove();
    [old, fresh] = [nextOld, nextFresh];
  }
}
