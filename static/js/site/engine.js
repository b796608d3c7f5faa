// The application, answering one request at a time. No reply is given until all that it changed has been stored.
import { nameOfSite, Obstacle, rootOfWorker } from "./build.js";
import { createDisk } from "./disk.js";
import { refusal } from "./messages.js";
import { startPython } from "./python.js";
import { dropSnapshot, keepSnapshot, keptSnapshot } from "./snapshots.js";

const ATTEMPTS = 3;
const NO_ROOM = "This browser has no room left, so nothing new can be saved. Delete some runs in My work.";

/** @typedef {import("./messages.js").Asked} Asked */
/** @typedef {import("./messages.js").Answered} Answered */

/**
 * @param {import("./build.js").Build} build
 * @param {import("./build.js").Libraries} libraries
 * @param {import("./packs.js").Files} files
 * @param {boolean} takesSnapshot If there is none yet. That takes a few seconds more.
 */
async function pythonFor(build, libraries, files, takesSnapshot) {
  try {
    const snapshot = await keptSnapshot(build);
    if (snapshot) return await startPython(build, libraries, files, snapshot);
  } catch (error) {
    console.warn(error);
    await dropSnapshot(build);
  }
  const python = await startPython(build, libraries, files, takesSnapshot ? "to be taken" : null);
  if (takesSnapshot) await keepSnapshot(build, python.takeSnapshot());
  return python;
}

/** @param {Parameters<typeof pythonFor>} sources */
export async function startEngine(...sources) {
  const { gateway, file } = await pythonFor(...sources);
  const disk = createDisk(nameOfSite(rootOfWorker()));
  /** The save that the file holds. Null if it holds changes that were never saved. @type {number | null} */
  let known = 0;
  /** @type {Promise<unknown>} */
  let turn = Promise.resolve();

  async function catchUp() {
    const changes = await disk.changesSince(known ?? 0);
    if (changes.save === known) return known;
    known = null;
    gateway.close_database();
    file.takeIn(changes);
    if (!gateway.upgrade_database()) throw new Obstacle("newer");
    // An upgrade is such a change. Another engine's blocks must never be laid over it.
    if (!file.hasChanged()) known = changes.save;
    return changes.save;
  }

  /** @param {Asked} asked @returns {Promise<Answered | null>} */
  async function askPython({ body, ...head }) {
    const reply = await gateway.answer(JSON.stringify(head), new Uint8Array(body));
    if (!reply) return null;
    /** @type {Uint8Array<ArrayBuffer>} */
    const bytes = reply.toJs();
    reply.destroy();
    const end = bytes.indexOf(10);
    return { ...JSON.parse(new TextDecoder().decode(bytes.subarray(0, end))), body: bytes.subarray(end + 1) };
  }

  /** @param {Asked} asked */
  async function answerInTurn(asked) {
    for (let attempt = 0; attempt < ATTEMPTS; attempt += 1) {
      const before = await catchUp();
      const answered = await askPython(asked);
      if (!file.hasChanged()) return answered;
      known = null;
      const outcome = await disk.save(before, file.size(), file.takeChanges(before === 0));
      if (outcome === "full") return refusal(409, "storage", NO_ROOM);
      if (outcome === "saved") {
        known = before + 1;
        return answered;
      }
    }
    return refusal(503, "run", "It is being changed from somewhere else. Try again.");
  }

  await catchUp();
  return {
    /** @param {Asked} asked @returns {Promise<Answered | null>} Null if it may move, and proved heavy. */
    answer(asked) {
      const answered = turn.then(() => answerInTurn(asked));
      turn = answered.catch(() => {});
      return answered;
    },
  };
}
