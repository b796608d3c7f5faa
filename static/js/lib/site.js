// What every page needs: the way back to the student's work, sending what is left unsent, and the theme.
import "./delivery.js";
import { guardExchanges } from "./exchanges.js";
import { kept } from "./identity.js";
import { followLink } from "./navigation.js";
import { forgetRun, noteDelivery, pointLinks } from "./places.js";

const page = document.documentElement;
const chosen = kept("theme");
if (chosen) page.dataset.theme = chosen;

document.getElementById("theme")?.addEventListener("click", () => {
  const isDark = page.dataset.theme
    ? page.dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  page.dataset.theme = isDark ? "light" : "dark";
  kept("theme", page.dataset.theme);
});

const menu = document.getElementById("site-menu");
menu?.addEventListener("click", () => {
  menu.setAttribute("aria-expanded", String(menu.getAttribute("aria-expanded") === "false"));
});

guardExchanges();
pointLinks();
// On the window, so that a page's own listeners come first.
addEventListener("click", followLink);
document.addEventListener("halfplane:delivered", (event) => noteDelivery(/** @type {CustomEvent} */ (event).detail));
if (document.querySelector("[data-missing-run]"))
  forgetRun(new URLSearchParams(location.search).get("run") ?? location.pathname.split("/").pop() ?? "");
