// What the banner, the Share dialog and the invitation show. All of it is set as text.

import { isInContact } from "../lib/contact.js";
import { byId } from "../lib/dialogs.js";
import { htmx } from "../lib/htmx.js";
import { root } from "../lib/identity.js";
import { inBrowser } from "../lib/storage.js";
import { showProblem } from "../lib/toast.js";
import { startWall } from "./wall.js";

/**
 * @typedef {object} Standing
 * @property {import("../lib/seat.js").Seat | null} seat
 * @property {import("./api.js").ClassState | null} state
 * @property {string | null} copy What the button that leads to one of the student's copies is called, if there is one.
 * @property {boolean} canAsk Whether this page has a question that is not being put to the class.
 * @property {boolean} hasPoll Whether this page shows the class's poll.
 * @property {string} farewell Why the tab is no longer in a class.
 */

export function startBanner() {
  // The tab that stays behind is on the projector, and the wall has names on it.
  byId("wall-window").addEventListener("click", () => closeDialogs());
  startWall();
}

/** @param {Standing} standing */
function modeOf({ seat, state, hasPoll, farewell }) {
  if (!seat) return farewell ? "over" : "outside";
  const guest = state?.adapted ? null : state?.projector;
  if (!seat.student) return guest ? "hosting" : state?.adapted ? "adapting" : "leading";
  if (guest?.student === seat.student.id) return "shown";
  if (state?.poll?.phase === "open" && !seat.isFollowing) return hasPoll ? "polled" : "missing";
  if (!seat.isFollowing) return "apart";
  return !isInContact() ? "cut-off" : guest ? "watching" : "following";
}

/** @param {Standing} standing */
export function showStanding(standing) {
  const { seat, state, copy, farewell } = standing;
  const mode = modeOf(standing);
  const focused = document.activeElement;
  const holds = [mode, seat && (seat.student ? "student" : "lecturer"), copy && mode !== "shown" && "has-copy"];
  // In a poll, rejoining would take away the figure that they are about to send.
  if (seat?.student && !seat.isFollowing && mode !== "polled") holds.push("can-follow");
  if (seat && !seat.student && standing.canAsk) holds.push("can-ask");
  document.body.classList.toggle("following", Boolean(seat?.isFollowing));
  for (const part of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-when]"))) {
    const isHidden = !part.dataset.when?.split(" ").some((name) => holds.includes(name));
    if (part.hidden !== isHidden) part.hidden = isHidden;
  }
  const hidesNames = !seat?.student && inBrowser.get("anonymous") === "true";
  /** @type {Record<string, string | undefined>} */
  const words = {
    code: seat?.code,
    nickname: seat?.student?.nickname,
    size: state ? `${state.students} student${state.students === 1 ? "" : "s"} joined` : "",
    guest: (!hidesNames && state?.projector?.nickname) || "a student",
    place: state?.title ? `“${state.title}”` : "the playground",
    copy: copy ?? "",
    farewell,
  };
  for (const part of document.querySelectorAll("[data-says]")) {
    const text = words[part.getAttribute("data-says") ?? ""] ?? "";
    // Text that is set again unchanged would be read out again.
    if (part.textContent !== text) part.textContent = text;
  }
  byId("class-banner").hidden = mode === "outside";
  byId("class-banner").dataset.mode = mode;
  keepFocus(focused);
  if (seat && !seat.student && byId("class-banner").dataset.leads !== seat.code) invite(seat.code);
}

/**
 * A button that has done its job is hidden, and its neighbour takes the keyboard.
 * @param {Element | null} focused
 */
function keepFocus(focused) {
  if (!focused?.closest("[data-when][hidden]")) return;
  const neighbours = focused.closest("section")?.querySelectorAll("button") ?? [];
  [...neighbours].find((button) => !button.closest("[hidden]"))?.focus({ preventScroll: true });
}

/** @param {string} code */
function invite(code) {
  byId("class-banner").dataset.leads = code;
  byId("wall-window").setAttribute("href", `${root}/classes/${code}/wall`);
  for (const place of document.querySelectorAll("[data-invitation]")) place.replaceChildren();
  htmx.ajax("GET", `${root}/classes/${code}/dialogs`, { source: byId("class-banner"), swap: "none" });
}

/**
 * Inside the Share dialog if that is open, since it covers everything else.
 * @param {string} cause
 */
export function complain(cause) {
  const note = document.querySelector("dialog[open] #class-share > .problem");
  if (note instanceof HTMLElement) Object.assign(note, { textContent: cause, hidden: !cause });
  else if (cause) showProblem(cause, byId("class-banner"));
}

/** @param {string} [id] The one to open in their place. */
export function closeDialogs(id) {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  if (id) /** @type {HTMLDialogElement} */ (byId(id)).showModal();
}
