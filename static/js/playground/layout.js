// The arrangement follows the model, and one panel may fill the page. Which one is kept in the run, for followers.

import { inAddress, noteInAddress } from "../lib/address.js";
import { on } from "../lib/events.js";
import { keptSeat } from "../lib/seat.js";
import { isHidden } from "../run/hidden.js";
import { currentRun, ownsRun, send } from "../run/session.js";

/** @param {HTMLElement} workbench @returns {(part: string) => void} It enlarges a part. */
export function startLayout(workbench) {
  const buttons = [.../** @type {NodeListOf<HTMLElement>} */ (workbench.querySelectorAll("[data-enlarge]"))];

  let enlargedInRun = workbench.dataset.large ?? "";
  /** A link asked for it, and the run has yet to be told. */
  let isOnlyHere = false;

  /** @param {string} part */
  function show(part) {
    const chosen = buttons.find((button) => button.dataset.enlarge === part && !isHidden(button));
    workbench.dataset.large = chosen ? part : "";
    for (const button of buttons) {
      button.setAttribute("aria-pressed", String(button === chosen));
      button.parentElement?.classList.toggle("enlarged", button === chosen);
    }
  }

  function tellTheRun() {
    isOnlyHere = false;
    send({ do: "look", changes: { large: workbench.dataset.large || null } });
  }

  /** @param {string} part None, to put it back. */
  function enlarge(part) {
    show(part);
    if (inAddress("large") !== null) noteInAddress({ large: false });
    // For a follower a command would make a copy, and they would stop following.
    const isNobodys = currentRun().includes(".");
    if (ownsRun() || (isNobodys && !keptSeat()?.student)) tellTheRun();
    else isOnlyHere = true;
  }

  for (const button of buttons) {
    const part = button.dataset.enlarge ?? "";
    button.addEventListener("click", () => enlarge(workbench.dataset.large === part ? "" : part));
  }

  on("frame", ({ settled }) => {
    const source = /** @type {HTMLElement} */ (document.querySelector("#layout > *"));
    const { model, working, shows, large = "" } = source.dataset;
    if (workbench.dataset.model !== model) workbench.dataset.model = model;
    if (workbench.dataset.working !== working) workbench.dataset.working = working;
    if (workbench.dataset.shows !== shows) workbench.dataset.shows = shows;
    if (large !== enlargedInRun && settled) {
      enlargedInRun = large;
      show(large);
    } else if (isOnlyHere && ownsRun()) tellTheRun();
  });

  show(inAddress("large") ?? enlargedInRun);
  isOnlyHere = workbench.dataset.large !== enlargedInRun;
  return enlarge;
}
