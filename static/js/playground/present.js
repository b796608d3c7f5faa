// Present mode on the playground: large type, no header, and a clicker that steps.

import { inAddress, noteInAddress } from "../lib/address.js";
import { isDialogOpen } from "../lib/dialogs.js";
import { pressIfOffered } from "../run/hidden.js";

/** @type {Record<string, string>} */
const CLICKER = { PageDown: "step", PageUp: "back" };

const isPresenting = () => document.documentElement.classList.contains("present");

/** @param {boolean} wanted */
function present(wanted) {
  document.documentElement.classList.toggle("present", wanted);
  noteInAddress({ present: wanted && "1" });
}

/** @param {HTMLElement} workbench @param {(part: string) => void} enlarge */
export function startPresentMode(workbench, enlarge) {
  document.getElementById("present")?.addEventListener("click", () => present(true));
  document.getElementById("leave-present")?.addEventListener("click", () => present(false));
  const settings = document.getElementById("present-settings");
  settings?.addEventListener("click", () => {
    const isShown = workbench.classList.toggle("with-settings");
    settings.setAttribute("aria-pressed", String(isShown));
    if (isShown && workbench.dataset.large) enlarge("");
  });

  document.addEventListener("keydown", (event) => {
    if (event.defaultPrevented || isDialogOpen()) return;
    if (isPresenting() && pressIfOffered(CLICKER[event.key] ?? "")) event.preventDefault();
    else if (event.key === "Escape" && workbench.dataset.large) enlarge("");
    else if (event.key === "Escape" && isPresenting()) present(false);
  });

  if (inAddress("present") === "1") document.documentElement.classList.add("present");
}
