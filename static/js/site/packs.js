// A site's downloads. Each is fetched once and kept, unpacked, in the browser's cache. app/site/packs.py writes them.
import { nameOfSite, Obstacle, rootOfWorker } from "./build.js";

/** @typedef {Map<string, Uint8Array<ArrayBuffer>>} Files */

/** @param {Uint8Array<ArrayBuffer>} pack @returns {Files} */
export function filesIn(pack) {
  let end = 4 + new DataView(pack.buffer, pack.byteOffset).getUint32(0, true);
  /** @type {[string, number][]} */
  const listing = JSON.parse(new TextDecoder().decode(pack.subarray(4, end)));
  return new Map(
    listing.map(([name, size]) => {
      end += size;
      return [name, pack.subarray(end - size, end)];
    }),
  );
}

/**
 * @param {string} address
 * @param {(bytes: number) => void} onProgress
 */
async function download(address, onProgress) {
  const response = await fetch(address);
  if (!response.ok || !response.body) throw new Error(`${address}: ${response.status}`);
  const [reader, chunks] = [response.body.getReader(), /** @type {BlobPart[]} */ ([])];
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    chunks.push(read.value);
    onProgress(read.value.length);
  }
  const content = new Blob(chunks);
  // A network's sign-in page, or a file that is still being uploaded, must not be kept for good.
  const hash = new Uint8Array(await crypto.subtle.digest("SHA-256", await content.arrayBuffer()));
  const digest = Array.from(hash.subarray(0, 6), (byte) => byte.toString(16).padStart(2, "0")).join("");
  if (!address.includes(digest)) throw new Error(`${address} is not the file that was built`);
  return content;
}

/**
 * @param {import("./build.js").Build} build
 * @param {import("./build.js").Libraries} libraries
 * @param {(share: number) => void} [onProgress]
 */
export function createPacks(build, { XzReadableStream }, onProgress = () => {}) {
  const root = rootOfWorker();
  const cache = () => caches.open(nameOfSite(root));
  const total = Object.values(build.packs).reduce((sum, { size }) => sum + size, 0);
  /** @type {Record<string, number>} */
  const received = {};
  /** @type {Map<string, Promise<Files>>} */
  const opened = new Map();
  /** @type {Promise<unknown>[]} */
  const writes = [];
  /** They go one at a time, so that each is unpacked while the next one comes. @type {Promise<unknown>} */
  let lastDownload = Promise.resolve();

  /** @param {string} name */
  async function read(name) {
    const address = `${root}/${build.packs[name].address}`;
    const kept = await (await cache()).match(address);
    received[name] = kept ? build.packs[name].size : 0;
    if (kept) return filesIn(new Uint8Array(await kept.arrayBuffer()));
    const downloaded = lastDownload.then(() =>
      download(address, (bytes) => {
        received[name] += bytes;
        onProgress(Object.values(received).reduce((sum, size) => sum + size) / total);
      }),
    );
    lastDownload = downloaded.catch(() => {});
    const compressed = await downloaded.catch((cause) => Promise.reject(new Obstacle("network", { cause })));
    const pack = new Uint8Array(await new Response(new XzReadableStream(compressed.stream())).arrayBuffer());
    // With no room for it, the site still works while there is a network.
    writes.push((await cache()).put(address, new Response(pack)).catch(console.warn));
    return filesIn(pack);
  }

  /** @param {string} name */
  function open(name) {
    const files = opened.get(name) ?? read(name);
    opened.set(name, files);
    files.catch(() => opened.delete(name));
    return files;
  }

  /** @returns {Promise<Files>} */
  async function openAll() {
    const packs = await Promise.all(Object.keys(build.packs).map(open));
    return new Map(packs.flatMap((files) => [...files]));
  }

  /** Settles when a visit with no network would have all that it needs. */
  async function keepAll() {
    await openAll();
    const kept = await cache();
    const ours = ["background.js", "licences.txt"].map((name) => `${name}?${build.id}`);
    for (const name of [...ours, ...Object.values(build.scripts)]) {
      const address = `${root}/${name}`;
      if (!(await kept.match(address))) await kept.add(address);
    }
    await Promise.all(writes);
  }

  async function dropOtherBuilds() {
    const wanted = [build.id, ...Object.values(build.scripts), ...Object.values(build.packs).map((one) => one.address)];
    const kept = await cache();
    for (const request of await kept.keys())
      if (!wanted.some((name) => request.url.endsWith(name))) await kept.delete(request);
  }

  return { cache, open, openAll, keepAll, dropOtherBuilds };
}
