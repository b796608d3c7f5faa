// What the service worker can answer with no engine: static files, and pages that were drawn when the site was built.
import { rootOfWorker } from "./build.js";

const STATIC = /^static\/(?:edition\/[^/]+\/)?(.+)/;
/** @type {Record<string, string>} */
const TYPES = { js: "text/javascript", css: "text/css", svg: "image/svg+xml", woff2: "font/woff2" };
const UNKNOWN_ROOT = "/halfplane-site-root";
const LONGEST_WAIT_FOR_A_PAGE = 700;

/**
 * @param {import("./build.js").Build} build
 * @param {ReturnType<typeof import("./packs.js").createPacks>} packs
 */
export function createShelf(build, packs) {
  const root = rootOfWorker();
  const scripts = ["background.js", ...Object.values(build.scripts)];

  /** @param {string} path */
  const has = (path) => scripts.includes(path) || path === "licences.txt";

  /** @param {Request} request @param {string} path @returns {Promise<Response | undefined>} */
  async function file(request, path) {
    if (has(path)) {
      const address = scripts.indexOf(path) > 0 ? `${root}/${path}` : `${root}/${path}?${build.id}`;
      const kept = await (await packs.cache()).match(address);
      return kept ?? fetch(address);
    }
    const name = STATIC.exec(path)?.[1];
    if (!name) return undefined;
    const files = await packs.open("static").catch(() => null);
    if (!files) return fetch(request);
    const content = files.get(`/served/${name}`) ?? files.get(`/halfplane/app/static/${name}`);
    const type = TYPES[name.slice(name.lastIndexOf(".") + 1)] ?? "text/plain";
    return content && new Response(content, { headers: { "Content-Type": type } });
  }

  /** @param {string} html */
  const asDrawnAhead = (html) =>
    new Response(html.replace("<html ", "<html data-drawn-ahead "), {
      headers: { "Content-Type": "text/html; charset=utf-8" },
    });

  async function waitingPage() {
    const html = new TextDecoder().decode((await packs.open("static")).get("/served/waiting.html"));
    return asDrawnAhead(html.replaceAll(UNKNOWN_ROOT, () => root));
  }

  /** The host's page, if it comes soon and is of this edition. @param {string} path */
  async function fromHost(path) {
    const address = `${root}/${path}${path && "/"}`;
    // The browser's own copy may show a lesson as it was before the last build, which has the same edition.
    const response = await fetch(address, { cache: "no-cache", signal: AbortSignal.timeout(LONGEST_WAIT_FOR_A_PAGE) });
    const html = await response.text();
    const wayUp = /data-root="(\.[./]+)"/.exec(html)?.[1];
    if (!wayUp || !html.includes(build.static)) throw new Error(`${address} is not from this build`);
    return asDrawnAhead(html.replaceAll(`"${wayUp}`, () => `"${root}`));
  }

  /** Something to look at while the engine starts. @param {string} path */
  const pageMeanwhile = (path) => (build.pages.includes(path) ? fromHost(path).catch(waitingPage) : waitingPage());

  return { has, file, waitingPage, pageMeanwhile };
}
