import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";

const [scripts, templates] = ["static/js/", "templates/"].map((path) => new URL(`../../${path}`, import.meta.url));
const filesIn = (folder, ending) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith(ending))
    .map((name) => name.replaceAll("\\", "/"));
const scriptsOf = (template) =>
  readFileSync(new URL(template, templates), "utf8").match(/(?<=\/js\/)[\w/]+\.js/g) ?? [];
// A replay and a site's 404.html are each one file, with its script written into it.
const entries = ["exports/replay.js", "site/lost.js", ...filesIn(templates, ".html").flatMap(scriptsOf)];

test("every module but a page's entry can be imported without a page", async () => {
  const failures = [];
  for (const name of filesIn(scripts, ".js").filter((name) => !entries.includes(name)))
    await import(new URL(name, scripts)).catch((error) => failures.push(`${name}: ${error.message}`));
  assert.deepEqual(failures, []);
});
