// Keeping the snapshot from which Python starts at once. It is made in the browser, because it is too large to fetch.
import { nameOfSite, rootOfWorker } from "./build.js";

/** @typedef {import("./build.js").Build} Build */

const cache = () => caches.open(nameOfSite(rootOfWorker()));
/** @param {Build} build */
const addressOf = (build) => `${rootOfWorker()}/engine/snapshot-${build.id}`;

/** @param {Build} build */
export const hasSnapshot = async (build) => Boolean(await (await cache()).match(addressOf(build)));

/** @param {Build} build @returns {Promise<import("./python.js").Snapshot | null>} */
export async function keptSnapshot(build) {
  const kept = await (await cache()).match(addressOf(build));
  if (!kept) return null;
  return { memory: new Uint8Array(await kept.arrayBuffer()), handles: JSON.parse(kept.headers.get("Handles") ?? "") };
}

/** @param {Build} build @param {import("./python.js").Snapshot} snapshot */
export async function keepSnapshot(build, { memory, handles }) {
  const kept = new Response(/** @type {BodyInit} */ (memory), { headers: { Handles: JSON.stringify(handles) } });
  await (await cache()).put(addressOf(build), kept).catch(console.warn); // With no room, starting is only slower.
}

/** @param {Build} build */
export const dropSnapshot = async (build) => (await cache()).delete(addressOf(build));
