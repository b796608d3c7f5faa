// A tab's second engine, for heavy requests, as a background process is on a server. It also takes the snapshot.
import { startEngine } from "./engine.js";
import { createPacks } from "./packs.js";

/**
 * @param {import("./build.js").Build} build
 * @param {import("./build.js").Libraries} libraries
 */
export function start(build, libraries) {
  const files = createPacks(build, libraries).openAll();
  const engine = files.then((all) => startEngine(build, libraries, all, true));
  // A message with no request only asks to be told when the engine has started.
  globalThis.onmessage = async ({ data: asked }) => {
    const answered = await engine.then((started) => asked && started.answer(asked)).catch(console.error);
    postMessage(answered ?? null);
  };
}
