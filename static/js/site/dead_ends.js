// Links that would work on a server, and on a site would lead nowhere.
import { withFields } from "../lib/address.js";
import { root } from "../lib/identity.js";
import { leaveFor } from "../lib/navigation.js";

/** A lecturer who has tried a step copies its address with their own run in it, which no other browser has. */
function dropAnothersRun() {
  const isOfAStep = location.pathname.startsWith(`${root}/lessons/`) && new URLSearchParams(location.search).has("run");
  if (isOfAStep && document.querySelector("[data-missing-run]")) location.replace(withFields("", { run: false }));
}

/** The link may be to a lesson that was added after this browser's last visit. */
async function lookInANewerBuild() {
  if (!document.querySelector("main.notice:not([data-missing-run]), #missing-steps")) return;
  navigator.serviceWorker.addEventListener("controllerchange", () => location.reload());
  const registration = await navigator.serviceWorker.ready;
  await registration.update().catch(() => {}); // There is no network.
  const newer = registration.installing ?? registration.waiting;
  const notice = /** @type {HTMLElement} */ (document.getElementById("newer-build"));
  notice.hidden = !newer;
  newer?.addEventListener("statechange", () => notice.toggleAttribute("hidden", newer.state === "redundant"));
}

/** A frame in another site's page has storage of its own, so a new tab would not find its run. @param {MouseEvent} click */
function keepRunsInTheFrame(click) {
  const link = click.target instanceof Element && click.target.closest("a[href]");
  if (!(link instanceof HTMLAnchorElement) || click.defaultPrevented) return;
  if (!link.href.startsWith(`${location.origin}${root}/runs/`)) return;
  click.preventDefault();
  leaveFor(link);
}

/** Once the page's other scripts have started. */
export function avoidDeadEnds() {
  dropAnothersRun();
  lookInANewerBuild();
  if (window !== parent) document.addEventListener("click", keepRunsInTheFrame);
}
