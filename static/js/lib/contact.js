// Whether the server can be reached, and the notice that says when it cannot.
// The document hears `halfplane:contact` when that changes.
import { announce, on } from "./events.js";
import { root } from "./identity.js";

const PROBE_PATIENCE = 2000;

/** The requests that are failing. Contact is lost while there is one. @type {Set<unknown>} */
const troubles = new Set();
/** All who ask at one time share a probe. @type {{underWay?: Promise<boolean>}} */
const probes = {};

export const isInContact = () => !troubles.size;

/**
 * Whether Halfplane itself answered, and not a proxy or a network's sign-in page.
 * @param {Response} response
 */
export function isOurs({ status, headers }) {
  return headers.has("X-Halfplane") || status === 304; // A cache may strip a 304 of its headers.
}

/**
 * @param {unknown} request Anything that stands for it.
 * @param {boolean} isFailing
 */
export function noteTrouble(request, isFailing) {
  const before = isInContact();
  if (isFailing) troubles.add(request);
  else troubles.delete(request);
  if (before !== isInContact()) announce("contact");
}

/** Whether the server answers the smallest of requests promptly. That tells a slow request from lost contact. */
export function probe() {
  probes.underWay ??= fetch(`${root}/healthz`, { signal: AbortSignal.timeout(PROBE_PATIENCE), cache: "no-store" })
    .then((response) => response.ok && isOurs(response))
    .catch(() => false)
    .finally(() => delete probes.underWay);
  return probes.underWay;
}

/**
 * A modal dialog covers everything that is not inside it. Call the result after showing or hiding the notice.
 * @param {HTMLElement} notice
 */
export function keepOnTop(notice) {
  function raise() {
    const top = (!notice.hidden && document.querySelector("dialog[open]")) || document.body;
    if (notice.parentElement !== top) top.append(notice);
  }
  new MutationObserver(raise).observe(document.body, { subtree: true, attributeFilter: ["open"] });
  return raise;
}

export function startContactNotice() {
  const notice = /** @type {HTMLElement} */ (document.getElementById("connection"));
  const raise = keepOnTop(notice);
  on("contact", () => {
    notice.hidden = isInContact();
    raise();
  });
}
