// What the banner, the Share dialog and the invitation show. All of it is set as text.
import { element, say, studentsIn } from "./classroom_line.js";
import { kept, root } from "./identity.js";
import { persist } from "./network.js";
import { showProblem } from "./problem.js";

/**
 * @typedef {object} Standing
 * @property {import("./classroom_line.js").Seat | null} seat
 * @property {import("./classroom_line.js").ClassState | null} state
 * @property {boolean} isFollowing
 * @property {string} farewell Why the tab is no longer in a class.
 */

let invitedTo = "";

// Escape, the arrows and the page keys belong to these while they are open, not to the presentation behind them.
for (const id of ["class-invitation", "class-wall"])
  element(id).addEventListener("keydown", (event) => event.stopPropagation());

/** @param {Standing} standing */
function modeOf({ seat, state, isFollowing, farewell }) {
  if (!seat) return farewell ? "over" : "outside";
  if (!seat.student) return state?.projector ? "hosting" : "leading";
  if (state?.projector?.student === seat.student.id) return "shown";
  if (!isFollowing) return "apart";
  return state?.projector ? "watching" : "following";
}

/** @param {Standing} standing */
export function showStanding(standing) {
  const { seat, state, isFollowing, farewell } = standing;
  const mode = modeOf(standing);
  const focused = document.activeElement;
  const earlier = kept("taught") ?? "";
  const holds = [mode, earlier && "has-class", isFollowing && seat?.copy && mode !== "shown" && "has-copy"];
  if (seat?.student && !isFollowing) holds.push("can-follow");
  for (const part of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-when]"))) {
    const isHidden = !part.dataset.when?.split(" ").some((name) => holds.includes(name));
    if (part.hidden !== isHidden) part.hidden = isHidden;
  }
  const hidesNames = !seat?.student && kept("anonymous") === "true";
  /** @type {Record<string, string | undefined>} */
  const words = {
    code: seat?.code,
    nickname: seat?.student?.nickname,
    size: state ? `${studentsIn(state.students)} joined` : "",
    guest: (!hidesNames && state?.projector?.nickname) || "a student",
    place: state?.title ? `“${state.title}”` : "the playground",
    earlier,
    farewell,
  };
  for (const part of document.querySelectorAll("[data-says]"))
    say(part, words[part.getAttribute("data-says") ?? ""] ?? "");
  element("class-banner").hidden = mode === "outside";
  element("class-banner").dataset.mode = mode;
  keepFocus(focused);
  if (seat && !seat.student && invitedTo !== seat.code) invite(seat.code);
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
async function invite(code) {
  invitedTo = code;
  element("wall-window").setAttribute("href", `${root}/classes/${code}/wall`);
  const places = document.querySelectorAll("[data-invitation]");
  for (const place of places) place.replaceChildren();
  const { response, text } = await persist(`${root}/classes/${code}/invitation`, {});
  if (response.ok && invitedTo === code) for (const place of places) place.innerHTML = text;
}

/**
 * Inside the Share dialog if that is open, since it covers everything else.
 * @param {string} cause
 */
export function complain(cause) {
  const note = document.querySelector("dialog[open] #class-share > .problem");
  if (note instanceof HTMLElement) Object.assign(note, { textContent: cause, hidden: !cause });
  else if (cause) showProblem(cause, element("class-banner"));
}

/** @param {string} [id] The one to open in their place. */
export function closeDialogs(id) {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  if (id) /** @type {HTMLDialogElement} */ (element(id)).showModal();
}
