// What every page needs: htmx with the browser's key, and the light or dark theme.
import { authorization, kept } from "./identity.js";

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

document.addEventListener("htmx:config:request", (event) => {
  Object.assign(/** @type {CustomEvent} */ (event).detail.ctx.request.headers, authorization);
});
