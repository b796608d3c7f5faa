// Whether the server can be reached, and the notice that says when it cannot.
// The document hears `halfplane:contact` when that changes.
import { root } from "./identity.js";

const notice = /** @type {HTMLElement} */ (document.getElementById("connection"));
const PROBE_PATIENCE = 2000;

/** The requests that are failing. Contact is lost while there is one. @type {Set<unknown>} */
const troubles = new Set();
/** @type {Promise<boolean> | null} */
let probing = null;

export const isInContact = () => !troubles.size;

/**
 * Whether Halfplane itself answered, and not a proxy or a network's sign-in page.
 * @param {Response} response
 */
export function isOurs({ status, headers }) {
  // A cache may strip a 304, and an uncaught error is answered, as plain text, outside the code that signs replies.
  const isUnsigned = status === 304 || (status === 500 && headers.get("Content-Type")?.startsWith("text/plain"));
  return headers.has("X-Halfplane") || Boolean(isUnsigned);
}

/**
 * @param {unknown} request Anything that stands for it.
 * @param {boolean} isFailing
 */
export function noteTrouble(request, isFailing) {
  const before = isInContact();
  if (isFailing) troubles.add(request);
  else troubles.delete(request);
  if (before === isInContact()) return;
  notice.hidden = isInContact();
  keepOnTop();
  document.dispatchEvent(new Event("halfplane:contact"));
}

/** Whether the server answers the smallest of requests promptly. That tells a slow request from a dead line. */
export function probe() {
  if (probing) return probing;
  const line = new AbortController();
  const timer = setTimeout(() => line.abort(), PROBE_PATIENCE);
  probing = fetch(`${root}/healthz`, { signal: line.signal, cache: "no-store" })
    .then((response) => response.ok && isOurs(response))
    .catch(() => false)
    .finally(() => {
      clearTimeout(timer);
      probing = null;
    });
  return probing;
}

/** A modal dialog covers everything that is not inside it. */
function keepOnTop() {
  const top = (!notice.hidden && document.querySelector("dialog[open]")) || document.body;
  if (notice.parentElement !== top) top.append(notice);
}

new MutationObserver(keepOnTop).observe(document.body, { subtree: true, attributeFilter: ["open"] });
