// Runs one function of Halfplane's under Pyodide, for tools.py.
import { pathToFileURL } from "node:url";

const { pyodide, standardLibrary, folders, environment, module, name } = JSON.parse(process.argv[2]);
const { loadPyodide } = await import(pathToFileURL(`${pyodide}/pyodide.mjs`).href);
const python = await loadPyodide({ stdLibURL: standardLibrary, env: environment });
for (const [inside, outside] of Object.entries(folders)) python.mountNodeFS(inside, outside);
try {
  python.runPython("import importlib; importlib.invalidate_caches()");
  await python.pyimport(module)[name]();
  process.exit(0);
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
