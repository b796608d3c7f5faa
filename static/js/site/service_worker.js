// What the server is elsewhere. The engine lives here because a service worker outlasts a page and is shared by all
// tabs, in every browser. A browser stops one that is idle, so pages call now and then, and it starts again if it must.
import { HEAVY, nameOfSite, Obstacle, rootOfWorker } from "./build.js";
import { startEngine } from "./engine.js";
import { askedBy, refusal, responseOf } from "./messages.js";
import { createPacks } from "./packs.js";
import { createShelf } from "./shelf.js";
import { hasSnapshot } from "./snapshots.js";
import { takeOver } from "./takeover.js";

/** TypeScript's library for pages does not know a service worker. @type {any} */
const worker = globalThis;

/**
 * @param {import("./build.js").Build} build
 * @param {import("./build.js").Libraries} libraries
 */
export function start(build, libraries) {
  const root = rootOfWorker();
  const pages = new BroadcastChannel(nameOfSite(root));
  const packs = createPacks(build, libraries, (share) => engine && report({ stage: "fetching", share }));
  const shelf = createShelf(build, packs);
  /** @type {import("./build.js").Status} */
  let status = { stage: "starting" };
  /** @type {ReturnType<typeof startEngine> | null} */
  let engine = null;
  /** @type {Promise<unknown> | null} */
  let keeping = null;
  /** It is getting ready to take over, and the pages are still the older build's. */
  let isSuccessor = false;
  /** @type {Promise<true>} */
  const activation = new Promise((resolve) => worker.addEventListener("activate", () => resolve(true)));

  /** @param {import("./build.js").Status} news */
  function report(news) {
    status = news;
    if (!isSuccessor) pages.postMessage(status);
  }

  /** @param {unknown} error */
  function giveUp(error) {
    console.error(error);
    engine = null;
    report({ stage: "starting", obstacle: error instanceof Obstacle ? error.message : "failed" });
  }

  async function launch() {
    const files = await packs.openAll();
    report({ stage: "starting" });
    const started = await startEngine(build, libraries, files, isSuccessor);
    report({ stage: "ready" });
    return started;
  }

  function running() {
    if (!engine) {
      engine = launch();
      engine.catch(giveUp);
    }
    return engine;
  }

  /** It has all its files first, so that one build always works, and a running engine, so that nobody waits for one. */
  async function replaceOlderBuild() {
    isSuccessor = true;
    await packs.keepAll();
    await running().catch((error) => {
      // The site was rebuilt with an earlier Halfplane, which cannot read this work. The build that can must stay.
      if (status.obstacle === "newer") throw error;
      report({ stage: "starting" }); // It could not start beside the older engine, and tries again once that has gone.
    });
    await takeOver(root, worker, activation);
  }

  /** Tell the pages how things stand, and start whatever has not started. */
  async function answerTheCall() {
    isSuccessor = false; // Only the active worker is called.
    await worker.clients.claim(); // After a forced reload, a page has no service worker.
    pages.postMessage(status);
    // Only the next page tries again after such a failure. It is costly, and would probably end the same way.
    if (status.obstacle === "failed" || status.obstacle === "newer") return;
    if (!(await running().catch(() => null))) return;
    keeping ??= packs.keepAll().catch(() => {
      keeping = null;
    });
    await keeping;
    pages.postMessage({ ...status, isKept: Boolean(keeping), wantsSnapshot: !(await hasSnapshot(build)) });
  }

  /** @param {Request} request */
  async function fromEngine(request) {
    const asked = await askedBy(request);
    const started = await running().catch(() => null);
    const answered = await started?.answer(asked).catch(giveUp);
    if (answered === null) return new Response(null, { status: HEAVY });
    return responseOf(answered ?? refusal(503, "server", "Halfplane could not start in this browser."), request.url);
  }

  /** @param {Request} request @param {string} path Within the site. */
  async function respond(request, path) {
    const isPage = request.mode === "navigate" && request.method === "GET" && !path.startsWith("api/");
    const plain = path.replace(/(^|\/)(index\.html)?$/, "");
    if (isPage && plain === "open") return shelf.waitingPage();
    if (isPage && plain !== path) return Response.redirect(`${root}/${plain}${new URL(request.url).search}`);
    if (isPage && status.stage !== "ready") return shelf.pageMeanwhile(path);
    return (await shelf.file(request, path)) ?? fromEngine(request);
  }

  worker.addEventListener("fetch", (/** @type {any} */ event) => {
    const url = new URL(event.request.url);
    if (url.origin !== location.origin || !url.pathname.startsWith(`${root}/`)) return;
    const path = url.pathname.slice(root.length + 1);
    if (!shelf.has(path) && !["index.html", ...build.sections].includes(path.split("/")[0])) return;
    event.respondWith(respond(event.request, path));
    if (event.request.mode === "navigate" && status.obstacle) status = { stage: "starting" };
  });
  worker.addEventListener("message", (/** @type {any} */ event) => {
    if (event.data === "call") event.waitUntil(answerTheCall());
  });
  worker.addEventListener("install", (/** @type {any} */ event) => {
    event.waitUntil(worker.registration.active ? replaceOlderBuild() : worker.skipWaiting());
  });
  worker.addEventListener("activate", (/** @type {any} */ event) => {
    // A still newer build may be fetching its files. It will clear up when its turn comes.
    event.waitUntil(Promise.all([worker.registration.installing ?? packs.dropOtherBuilds(), worker.clients.claim()]));
  });
}
