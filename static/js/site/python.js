// Starting Pyodide and the application in it, from the packs alone or from a snapshot of its memory.
// A snapshot is of an application that has imported everything and has seen nobody's work.
import { rootOfWorker } from "./build.js";
import { createDatabaseFile } from "./database_file.js";

const RUNTIME = "/runtime/";

/**
 * @typedef {import("./packs.js").Files} Files
 * @typedef {{memory: Uint8Array, handles: Record<string, string>}} Snapshot
 *   Python knows each compiled library by a handle, which Emscripten keeps outside the memory.
 */

/** Pyodide fetches its two large files itself. They are here already. @param {Files} files */
function answerPyodidesFetches(files) {
  const fromNetwork = globalThis.fetch;
  globalThis.fetch = async (address, options) => {
    const file = address instanceof URL && files.get(address.pathname);
    return file
      ? new Response(file, { headers: { "Content-Type": "application/wasm" } })
      : fromNetwork(address, options);
  };
  return () => Object.assign(globalThis, { fetch: fromNetwork });
}

/**
 * Compiled libraries are loaded before Python starts, and in one order, so that each has the same place in every start.
 * @param {Files} files
 * @param {number} bytes How much memory there must be.
 */
function fillingWith(files, bytes = 0) {
  /** @param {any} emscripten */
  return (emscripten) => {
    const { FS } = emscripten;
    if (bytes) emscripten.growMemory(bytes);
    const names = [...files.keys()].filter((name) => !name.startsWith(RUNTIME));
    for (const folder of new Set(names.map((name) => name.slice(0, name.lastIndexOf("/"))))) FS.mkdirTree(folder);
    for (const name of names) {
      FS.writeFile(name, files.get(name), { canOwn: true });
      FS.utime(name, 0, 0); // Or a lesson would seem to have been edited since the snapshot.
    }
    for (const name of names.filter((name) => name.endsWith(".so"))) {
      const flags = { global: false, nodelete: true };
      emscripten.preloadedWasm[name] = emscripten.loadWebAssemblyModule(files.get(name), flags, name, {});
      emscripten.loadDynamicLibrary(name, flags, {});
    }
  };
}

/**
 * @param {import("./build.js").Build} build
 * @param {import("./build.js").Libraries} libraries
 * @param {Files} files
 * @param {Snapshot | "to be taken" | null} snapshot
 */
export async function startPython(build, { loadPyodide, createPyodideModule }, files, snapshot) {
  const restoreFetch = answerPyodidesFetches(files);
  const restored = typeof snapshot === "object" ? snapshot : null;
  const pyodide = await loadPyodide({
    indexURL: RUNTIME,
    lockFileContents: { info: build.pyodide, packages: {} },
    env: { ...build.environment },
    /** @param {any} settings */
    createPyodideModule: (settings) =>
      createPyodideModule({ ...settings, preRun: [...settings.preRun, fillingWith(files, restored?.memory.length)] }),
    _makeSnapshot: snapshot === "to be taken",
    _loadSnapshot: restored?.memory,
  }).finally(restoreFetch);
  const { loadedLibsByHandle, loadedLibsByName } = pyodide._module.LDSO;
  for (const [handle, name] of Object.entries(restored?.handles ?? {}))
    loadedLibsByHandle[handle] ??= loadedLibsByName[name];

  const file = createDatabaseFile(pyodide.FS);
  const gateway = pyodide.pyimport("app.site.inside.gateway").started(rootOfWorker());

  /** @returns {Snapshot} */
  function takeSnapshot() {
    gateway.warm_up();
    gateway.close_database();
    const handles = Object.entries(loadedLibsByHandle).map(([handle, { name }]) => [handle, name]);
    return { memory: pyodide.makeMemorySnapshot(), handles: Object.fromEntries(handles) };
  }

  return { gateway, file, takeSnapshot };
}
