// The entry that every page shares: the key, the way back to the student's work, sending what is left unsent, and the theme.

import { inAddress } from "./address.js";
import { startContactNotice } from "./contact.js";
import { startDelivery } from "./delivery.js";
import { on } from "./events.js";
import { guardExchanges } from "./exchanges.js";
import { startIdentity } from "./identity.js";
import { followLink } from "./navigation.js";
import { forgetRun, noteDelivery, pointLinks } from "./places.js";
import { startQueueNotice } from "./queue.js";
import { inBrowser } from "./storage.js";
import { clearProblem } from "./toast.js";

startIdentity();
startContactNotice();
startQueueNotice();
startDelivery();
guardExchanges();
pointLinks();

const page = document.documentElement;
const chosen = inBrowser.get("theme");
if (chosen) page.dataset.theme = chosen;

document.getElementById("theme")?.addEventListener("click", () => {
  const isDark = page.dataset.theme
    ? page.dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  page.dataset.theme = isDark ? "light" : "dark";
  inBrowser.set("theme", page.dataset.theme);
});

const menu = document.getElementById("site-menu");
menu?.addEventListener("click", () => {
  menu.setAttribute("aria-expanded", String(menu.getAttribute("aria-expanded") === "false"));
});

// On the window, so that a page's own listeners come first.
addEventListener("click", followLink);
on("delivered", noteDelivery);
document.addEventListener("pointerdown", clearProblem);
if (document.querySelector("[data-missing-run]"))
  forgetRun(inAddress("run") ?? location.pathname.split("/").pop() ?? "");
