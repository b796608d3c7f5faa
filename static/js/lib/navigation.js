// Going to another page without meeting the browser's error page: a link waits until the server can be reached.
// Another site may frame only an address with ?embed=1, so in an embed a page either keeps that or opens in a new tab.
import { root } from "./identity.js";
import { persist } from "./network.js";
import { allSent, isAllKept } from "./outbox.js";

// The next page would send them, but it might be drawn from before they arrived.
const WAIT_FOR_CHANGES = 1500;

const EMBED_OPTIONS = ["embed", "hide"];

const departure = { control: new AbortController() };

const isEmbedded = () => document.body.classList.contains("embedded");

/** @param {string} destination */
function keepingTheEmbed(destination) {
  const [address, here] = [new URL(destination, location.href), new URLSearchParams(location.search)];
  for (const name of isEmbedded() ? EMBED_OPTIONS : []) {
    if (!address.searchParams.has(name))
      for (const value of here.getAll(name)) address.searchParams.append(name, value);
  }
  return address;
}

/**
 * An embed has no header to come back by, so it stays in its section, such as the lessons. My work is the exception:
 * a new tab may be given other storage than the frame, and so another key.
 * @param {HTMLAnchorElement} link
 */
function leavesTheEmbed(link) {
  const [from, to] = [location, link].map(({ pathname }) => pathname.slice(root.length).split("/")[1]);
  return link.origin !== location.origin || (from !== to && from !== "work" && to !== "work");
}

/** @param {HTMLAnchorElement} link */
function aimAtNewTab(link) {
  link.target = "_blank";
  if (link.origin !== location.origin) return;
  const query = new URLSearchParams(link.search);
  for (const name of EMBED_OPTIONS) query.delete(name);
  link.search = String(query);
}

/** Someone who carries on working here has changed their mind. */
export const stay = () => departure.control.abort();

/**
 * @param {string | HTMLAnchorElement} destination A link is read at the last moment: a change may give it a new run.
 * @param {"assign" | "replace"} [how]
 * @returns {Promise<boolean>} False if it was called off.
 */
export async function leaveFor(destination, how = "assign") {
  stay();
  departure.control = new AbortController();
  const { signal } = departure.control;
  await persist(`${root}/healthz`, { prompt: true, cache: "no-store", signal }).catch(() => null);
  await allSent(isAllKept() ? WAIT_FOR_CHANGES : undefined);
  if (!signal.aborted) location[how](keepingTheEmbed(String(destination)));
  return !signal.aborted;
}

/** @param {MouseEvent} click */
export function followLink(click) {
  const link = click.target instanceof Element ? click.target.closest("a[href]") : null;
  if (!(link instanceof HTMLAnchorElement) || click.defaultPrevented || link.hasAttribute("download")) return;
  if (isEmbedded() && leavesTheEmbed(link)) aimAtNewTab(link);
  const opensElsewhere = link.target || click.ctrlKey || click.metaKey || click.shiftKey || click.altKey;
  const isOnThisPage = link.hash && link.pathname === location.pathname && link.search === location.search;
  if (opensElsewhere || isOnThisPage || link.origin !== location.origin) return;
  click.preventDefault();
  leaveFor(link);
}
