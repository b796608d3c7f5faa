// Going to another page without meeting the browser's error page: a link waits until the server can be reached.
import { root } from "./identity.js";
import { persist, wait } from "./network.js";
import { allSent, isAllKept } from "./outbox.js";

// The next page would send them, but it might be drawn from before they arrived.
const WAIT_FOR_CHANGES = 1500;

let departure = new AbortController();

/** Someone who carries on working here has changed their mind. */
export const stay = () => departure.abort();

/**
 * @param {string | HTMLAnchorElement} destination A link is read at the last moment: a change may give it a new run.
 * @param {"assign" | "replace"} [how]
 * @returns {Promise<boolean>} False if it was called off.
 */
export async function leaveFor(destination, how = "assign") {
  stay();
  departure = new AbortController();
  const { signal } = departure;
  await persist(`${root}/healthz`, { prompt: true, cache: "no-store", signal }).catch(() => null);
  await (isAllKept() ? Promise.race([allSent(), wait(WAIT_FOR_CHANGES)]) : allSent());
  if (!signal.aborted) location[how](String(destination));
  return !signal.aborted;
}

/** @param {MouseEvent} click */
export function followLink(click) {
  const link = click.target instanceof Element ? click.target.closest("a[href]") : null;
  if (!(link instanceof HTMLAnchorElement) || click.defaultPrevented) return;
  const opensElsewhere = link.target || click.ctrlKey || click.metaKey || click.shiftKey || click.altKey;
  const isPage = link.protocol === location.protocol && link.host === location.host && !link.hash;
  if (opensElsewhere || !isPage || link.hasAttribute("download")) return;
  click.preventDefault();
  leaveFor(link);
}
