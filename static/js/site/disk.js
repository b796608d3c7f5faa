// The database's file, kept in IndexedDB a block at a time. Several engines may hold a copy of it: the service worker,
// its successor from a newer build, and each tab's background worker. Every save has a number, and succeeds only on
// top of the one that its engine has read, so none undoes another's work.
import { Obstacle } from "./build.js";

export const BLOCK = 16_384;

/**
 * @typedef {{save: number, size: number}} Head
 * @typedef {{index: number, save: number, bytes: Uint8Array}} Block
 */

/** @type {(request: IDBRequest) => Promise<any>} */
const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** @param {string} name */
export function createDisk(name) {
  /** @type {Promise<IDBDatabase> | null} */
  let connection = null;

  async function connect() {
    const opening = indexedDB.open(name, 1);
    opening.onupgradeneeded = () => {
      opening.result.createObjectStore("head");
      opening.result.createObjectStore("blocks", { keyPath: "index" }).createIndex("save", "save");
    };
    /** @type {IDBDatabase} */
    const database = await resultOf(opening);
    // The user has cleared the site's data.
    database.onclose = database.onversionchange = () => {
      database.close();
      connection = null;
    };
    return database;
  }

  /** @param {IDBTransactionMode} mode */
  async function begin(mode) {
    try {
      connection ??= connect();
      const transaction = (await connection).transaction(["head", "blocks"], mode);
      const [heads, blocks] = [transaction.objectStore("head"), transaction.objectStore("blocks")];
      /** @type {Head} */
      const head = (await resultOf(heads.get("head"))) ?? { save: 0, size: 0 };
      return { transaction, heads, blocks, head };
    } catch (cause) {
      connection = null;
      throw new Obstacle("storage", { cause });
    }
  }

  /**
   * What has been saved since that save. It is the whole file if that is 0, or is not in this file's past.
   * @param {number} known
   * @returns {Promise<Head & {blocks: Block[]}>}
   */
  async function changesSince(known) {
    const { blocks, head } = await begin("readonly");
    const later = IDBKeyRange.lowerBound(head.save < known ? 0 : known, true);
    return { ...head, blocks: head.save === known ? [] : await resultOf(blocks.index("save").getAll(later)) };
  }

  /**
   * @param {number} known The save that these changes were made on.
   * @param {number} size
   * @param {Map<number, Uint8Array>} changed
   * @returns {Promise<"saved" | "overtaken" | "full">}
   */
  async function save(known, size, changed) {
    const { transaction, heads, blocks, head } = await begin("readwrite");
    if (head.save !== known) return "overtaken";
    for (const [index, bytes] of changed) blocks.put({ index, save: known + 1, bytes });
    if (size < head.size) blocks.delete(IDBKeyRange.lowerBound(Math.ceil(size / BLOCK)));
    heads.put({ save: known + 1, size }, "head");
    return new Promise((resolve) => {
      transaction.oncomplete = () => resolve("saved");
      transaction.onabort = () => resolve("full");
    });
  }

  return { changesSince, save };
}
