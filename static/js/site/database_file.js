// The database's file as Python sees it, in Emscripten's memory. It notes which of its blocks are written to.
import { BLOCK } from "./disk.js";

const PATH = "/work/halfplane.db";
const EMPTY = "/halfplane/empty.db";

/** @param {any} FS Emscripten's file system. */
export function createDatabaseFile(FS) {
  /** @type {Set<number>} */
  const written = new Set();
  FS.mkdirTree("/work");
  FS.writeFile(PATH, FS.readFile(EMPTY));
  const { node } = FS.lookupPath(PATH);
  const { write } = node.stream_ops;
  node.stream_ops = {
    ...node.stream_ops,
    /** @type {(stream: unknown, buffer: unknown, offset: number, length: number, position: number) => number} */
    write(stream, buffer, offset, length, position) {
      for (let index = Math.floor(position / BLOCK); index * BLOCK < position + length; index += 1) written.add(index);
      return write(stream, buffer, offset, length, position);
    },
  };

  /** @returns {number} */
  const size = () => FS.stat(PATH).size;

  /** While Python has it closed. @param {{save: number, size: number, blocks: import("./disk.js").Block[]}} changes */
  function takeIn({ save, size, blocks }) {
    if (save) FS.truncate(PATH, size);
    else FS.writeFile(PATH, FS.readFile(EMPTY));
    const stream = FS.open(PATH, "r+");
    for (const { index, bytes } of blocks)
      FS.write(stream, bytes, 0, Math.min(bytes.length, size - index * BLOCK), index * BLOCK);
    FS.close(stream);
    written.clear();
  }

  /** The blocks that have changed since this was last asked. @param {boolean} isFirstSave All count then. */
  function takeChanges(isFirstSave) {
    const count = Math.ceil(size() / BLOCK);
    const indexes = isFirstSave ? Array(count).keys() : [...written].filter((index) => index < count);
    const stream = FS.open(PATH, "r");
    /** @type {Map<number, Uint8Array>} */
    const changes = new Map();
    for (const index of indexes) {
      changes.set(index, new Uint8Array(BLOCK));
      FS.read(stream, changes.get(index), 0, BLOCK, index * BLOCK);
    }
    FS.close(stream);
    written.clear();
    return changes;
  }

  return { size, takeIn, takeChanges, hasChanged: () => written.size > 0 };
}
