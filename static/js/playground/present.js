// Present mode on the playground: large type, no header, and a clicker that steps.
import { pressIfOffered } from "../run/hidden.js";
import { enlarge, workbench } from "./layout.js";

const page = document.documentElement;
/** @type {Record<string, string>} */
const CLICKER = { PageDown: "step", PageUp: "back" };

const isPresenting = () => page.classList.contains("present");

/** It lives in the address, so that it lasts through a reload and a link can ask for it. @param {boolean} wanted */
function present(wanted) {
  page.classList.toggle("present", wanted);
  const address = new URL(location.href);
  if (wanted) address.searchParams.set("present", "1");
  else address.searchParams.delete("present");
  history.replaceState(history.state, "", address);
}

document.getElementById("present")?.addEventListener("click", () => present(true));
document.getElementById("leave-present")?.addEventListener("click", () => present(false));
const settings = document.getElementById("present-settings");
settings?.addEventListener("click", () => {
  const isShown = workbench.classList.toggle("with-settings");
  settings.setAttribute("aria-pressed", String(isShown));
  if (isShown && workbench.dataset.large) enlarge("");
});

document.addEventListener("keydown", (event) => {
  if (event.defaultPrevented || document.querySelector("dialog[open]")) return;
  if (isPresenting() && pressIfOffered(CLICKER[event.key] ?? "")) event.preventDefault();
  else if (event.key === "Escape" && workbench.dataset.large) enlarge("");
  else if (event.key === "Escape" && isPresenting()) present(false);
});

if (new URLSearchParams(location.search).get("present") === "1") page.classList.add("present");
