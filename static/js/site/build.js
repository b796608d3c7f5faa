// What `halfplane site` tells its two workers, and the names under which a site keeps things in the browser.

/**
 * @typedef {object} Build
 * @property {string} id
 * @property {Record<string, {address: string, size: number}>} packs
 * @property {Record<string, string>} scripts
 * @property {string} static The path of this edition's static files.
 * @property {string[]} pages Those that were drawn ahead.
 * @property {string[]} sections What the site's addresses may begin with.
 * @property {Record<string, string>} environment Python's.
 * @property {object} pyodide What its list of packages says about itself, which it checks.
 * @typedef {object} Libraries
 * @property {(options: object) => Promise<any>} loadPyodide
 * @property {(settings: any) => Promise<any>} createPyodideModule
 * @property {new (compressed: ReadableStream) => ReadableStream} XzReadableStream
 * @typedef {{stage: "fetching" | "starting" | "ready", share?: number, obstacle?: string}} Status
 */

/** Of the database, the cache and the channel. A host may have several sites. @param {string} root */
export const nameOfSite = (root) => `halfplane@${root}/`;

/** In a worker, whose script is in the site's own folder. */
export const rootOfWorker = () => location.pathname.slice(0, location.pathname.lastIndexOf("/"));

/** With this header, a request may be answered with `HEAVY`, and is then for the page's background worker. */
export const MAY_MOVE = "X-May-Move";
export const HEAVY = 421;

/** A reason why the site cannot run, for which templates/site/notice.html has a sentence. */
export class Obstacle extends Error {}
