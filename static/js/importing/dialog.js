// The “Your data” dialog: which of its ways in is shown, and the one request that it has under way.
import { byId, dialogNamed } from "../lib/dialogs.js";
import { wordsOf } from "../lib/network.js";
import { send } from "../run/session.js";
import { setPlaying } from "../run/transport.js";

export const dialog = dialogNamed("table");
const [ways, busy, failure, retry] = ["ways", "busy", "failure", "retry"].map((name) => byId(`table-${name}`));
let latest = new AbortController();

/** A failure that trying again would not mend. */
export class Refused extends Error {}

/**
 * @param {string} way "source", "preview", "points" or "formula".
 * @param {string} title
 */
export function show(way, title = "Your data") {
  setPlaying(false);
  byId("table-title").textContent = title;
  for (const name of ["source", "preview", "points", "formula"]) byId(`table-${name}`).hidden = name !== way;
  for (const radio of ways.querySelectorAll("input")) radio.checked = radio.value === way;
  ways.hidden = way === "preview";
  if (!dialog.open) dialog.showModal();
}

export function cancel() {
  latest.abort();
  busy.hidden = failure.hidden = true;
}

/**
 * One request at a time: a newer one replaces the one before.
 * @param {string} words
 * @param {(signal: AbortSignal) => Promise<void>} work
 * @returns {Promise<boolean>} Whether it went through.
 */
export async function attempt(words, work) {
  cancel();
  latest = new AbortController();
  const { signal } = latest;
  busy.textContent = words;
  busy.hidden = false;
  try {
    await work(signal);
    return !signal.aborted;
  } catch (error) {
    if (signal.aborted) return false;
    byId("table-problem").textContent = wordsOf(error);
    [failure.hidden, retry.hidden] = [false, error instanceof Refused];
    retry.onclick = () => attempt(words, work);
    return false;
  } finally {
    if (!signal.aborted) busy.hidden = true;
  }
}

/**
 * Give the run its new points, and close. A refusal is shown in the dialog, where it can be put right.
 * @param {import("../run/session.js").Command} command
 */
export async function load(command) {
  if (await send(command)) return dialog.close();
  byId("problem").hidden = true;
  throw new Refused(byId("problem").textContent ?? "");
}

dialog.addEventListener("close", () => dialog.open || cancel());
