// Who this browser is. Its key owns every run that it starts, and is sent only in a header.
import { hasVisitorLeft, inBrowser, meetVisitor } from "./storage.js";

/** The path prefix that the server is reached under. */
export const root = document.documentElement.dataset.root ?? "";

/** crypto.randomUUID is missing over plain HTTP, which is how a class reaches the server. */
export function randomToken(bytes = 12) {
  return Array.from(crypto.getRandomValues(new Uint8Array(bytes)), (byte) => byte.toString(16).padStart(2, "0")).join(
    "",
  );
}

/**
 * Read, or with a value write, something that the browser keeps. A framed page may be denied storage.
 * @param {string} name
 * @param {string} [value]
 */
export function kept(name, value) {
  try {
    if (value !== undefined && !hasVisitorLeft()) localStorage.setItem(`halfplane.${name}`, value);
    return localStorage.getItem(`halfplane.${name}`);
  } catch {
    return value ?? null;
  }
}

/** Give this browser a key that nothing else has ever held. */
export function takeNewKey() {
  const fresh = randomToken(24);
  inBrowser.set("key-copies", { [fresh]: "none" });
  kept("key", fresh);
  return fresh;
}

/** Put My work in this page's place, for whoever has the browser now. */
export function leavePage() {
  document.documentElement.hidden = true;
  history.replaceState(null, "");
  location.replace(`${root}/work`);
}

/** Another tab may have forgotten the visitor, whose page must then go, or moved their work to another key. */
function keepUpWithOtherTabs() {
  if (hasVisitorLeft()) leavePage();
  else if ((kept("key") ?? key) !== key) location.reload();
}

meetVisitor();
export const key = kept("key") ?? takeNewKey();
export const authorization = { Authorization: `Bearer ${key}` };
if (hasVisitorLeft()) leavePage();
addEventListener("storage", keepUpWithOtherTabs);
addEventListener("pageshow", keepUpWithOtherTabs);
