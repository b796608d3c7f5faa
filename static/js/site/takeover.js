// The moment when a newer build's service worker takes the place of the old one.
// Chromium stops the old one first. If a request reaches it while it is stopping, it starts again, and the newer one
// is left waiting for up to five minutes. So pages share a lock for each request, and the newer worker takes it alone.
import { nameOfSite } from "./build.js";

/** A page that is just loading takes no lock, and can spoil the first attempt. Chromium ignores a third. */
const ATTEMPTS = 2;
const MILLISECONDS_AN_ATTEMPT = 2000;

/**
 * In a page, for whatever it sends to the service worker.
 * @type {<T>(root: string, send: () => T | Promise<T>, signal?: AbortSignal) => Promise<T>}
 */
export const betweenTakeovers = (root, send, signal) =>
  navigator.locks.request(nameOfSite(root), { mode: "shared", signal }, send);

/**
 * In the newer worker, as the last part of its installation.
 * @param {string} root
 * @param {{skipWaiting: () => void}} worker
 * @param {Promise<true>} activation
 * @returns {Promise<void>} Settles when the pages are quiet. They stay so until it is active, or it has given up.
 */
export function takeOver(root, worker, activation) {
  return new Promise((quiet) =>
    navigator.locks.request(nameOfSite(root), async () => {
      for (let attempt = 0; attempt < ATTEMPTS; attempt += 1) {
        worker.skipWaiting();
        quiet();
        const late = new Promise((resolve) => setTimeout(resolve, MILLISECONDS_AN_ATTEMPT));
        if (await Promise.race([activation, late])) return;
      }
    }),
  );
}
