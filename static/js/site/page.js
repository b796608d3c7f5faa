// The entry that every page of a site has before the others: it starts the engine, shows how far that has got, and
// keeps it running. Clicks that come earlier wait in the outbox, as they do when a server is away.
import { root } from "../lib/identity.js";
import { nameOfSite } from "./build.js";
import { avoidDeadEnds } from "./dead_ends.js";
import { createBackground, routeRequests } from "./requests.js";
import { betweenTakeovers } from "./takeover.js";

/** A browser stops a service worker after 30 s with nothing to do. */
const CALL_INTERVAL = 5000;

const page = document.documentElement;
const notice = /** @type {HTMLElement} */ (document.getElementById("engine"));
const progress = /** @type {HTMLProgressElement} */ (notice.querySelector("progress"));
const isWaitingPage = Boolean(document.getElementById("waiting"));
const destination = wantedAddress();
const background = createBackground();
const engine = { markReady: () => {}, hasAskedForSnapshot: false };

/** Where a page that only stands in for another is to lead. */
function wantedAddress() {
  if (location.pathname.replace(/\/$/, "") !== `${root}/open`) return null;
  const query = new URLSearchParams(location.search);
  const wanted = new URL(`${location.origin}${root}/${query.get("at") ?? ""}`);
  query.delete("at");
  wanted.search ||= query.toString();
  wanted.hash = location.hash;
  return wanted.pathname.startsWith(`${root}/`) ? wanted.href : `${root}/`;
}

/** @param {import("./build.js").Status & {isKept?: boolean, wantsSnapshot?: boolean}} status */
function show({ stage, share, obstacle, isKept, wantsSnapshot }) {
  if (stage === "ready" && !navigator.serviceWorker.controller) return;
  notice.dataset.stage = stage;
  if (obstacle) notice.dataset.obstacle = obstacle;
  else delete notice.dataset.obstacle;
  if (share === undefined) progress.removeAttribute("value");
  else progress.value = share;
  if (isKept) notice.dataset.kept = "";
  if (stage !== "ready") return;
  if (isWaitingPage || "standsIn" in page.dataset) return leave();
  engine.markReady();
  if (wantsSnapshot && !engine.hasAskedForSnapshot) {
    engine.hasAskedForSnapshot = true;
    background.answer(null);
  }
}

function leave() {
  news.close();
  if (destination) location.replace(destination);
  else location.reload();
}

const register = () => navigator.serviceWorker.register(`${root}/service-worker.js`, { type: "module" });

/** @returns {Promise<void>} */
async function call() {
  const registration = await navigator.serviceWorker.getRegistration(`${root}/`);
  if (registration?.scope !== `${location.origin}${root}/`) return register().then(call, explain);
  (registration.installing ?? registration.waiting)?.postMessage("carry on");
  await betweenTakeovers(root, () => registration.active?.postMessage("call"));
}

/** @param {Error} error Why there is no service worker. */
async function explain(error) {
  console.warn(error);
  const isThere = await new Promise((resolve) => {
    const request = Object.assign(new XMLHttpRequest(), { onloadend: () => resolve(request.status === 200) });
    request.open("HEAD", `${root}/service-worker.js`);
    request.send();
  });
  notice.dataset.obstacle = !isThere ? "network" : error instanceof TypeError ? "old" : "storage";
}

const news = new BroadcastChannel(nameOfSite(root));
routeRequests(new Promise((resolve) => Object.assign(engine, { markReady: resolve })), background);
if (!notice.dataset.obstacle) {
  // A page that the engine has just drawn need not wait to be told that there is one.
  if ("drawnAhead" in page.dataset) notice.dataset.stage = "starting";
  else engine.markReady();
  news.onmessage = ({ data }) => show(data);
  navigator.serviceWorker.addEventListener("controllerchange", () => {
    background.noteNewBuild();
    call();
  });
  document.addEventListener("visibilitychange", () => document.hidden || call());
  setInterval(call, CALL_INTERVAL);
  // Not sooner: a starting engine would hold up this page's own scripts.
  document.addEventListener("DOMContentLoaded", call);
  document.addEventListener("DOMContentLoaded", avoidDeadEnds);
  // Until this page's own scripts have come, nothing hears a click.
  document.addEventListener("DOMContentLoaded", () => notice.toggleAttribute("data-listening", true));
}
