// Who this browser is. Its key owns every run that it starts, and is sent only in a header.
import { hasVisitorLeft, inBrowser, meetVisitor } from "./storage.js";

/** The path prefix that the server is reached under. */
export const root = globalThis.document?.documentElement.dataset.root ?? "";

/** A page keeps the key that it opened with, even where it is denied storage. */
const opened = { key: "" };
export const ownKey = () => opened.key;

/** crypto.randomUUID is missing over plain HTTP, which is how a class reaches the server. */
export function randomToken(bytes = 12) {
  const numbers = crypto.getRandomValues(new Uint8Array(bytes));
  return Array.from(numbers, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Give this browser a key that nothing else has ever held. */
export function takeNewKey() {
  const fresh = randomToken(24);
  inBrowser.set("key-copies", { [fresh]: "none" });
  inBrowser.set("key", fresh);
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
  else if ((inBrowser.get("key") ?? ownKey()) !== ownKey()) location.reload();
}

export function startIdentity() {
  meetVisitor();
  opened.key = inBrowser.get("key") ?? takeNewKey();
  if (hasVisitorLeft()) leavePage();
  addEventListener("storage", keepUpWithOtherTabs);
  addEventListener("pageshow", keepUpWithOtherTabs);
}
