import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as settled } from "node:timers/promises";
import { createOutbox } from "../../static/js/lib/outbox.js";

let names = 0;

/** One browser's storage, which its pages share. */
function browser(stored = {}, isFull = false) {
  const items = new Map(Object.entries(stored).map(([name, value]) => [name, JSON.stringify(value)]));
  return {
    get: (name) => JSON.parse(items.get(name) ?? "null"),
    set: (name, value) => !isFull && Boolean(items.set(name, JSON.stringify(value))),
    remove: (name) => items.delete(name),
    namesFrom: (start) => [...items.keys()].filter((name) => name.startsWith(start)).reverse(),
  };
}

/** A page whose requests stay unanswered until `answer` is called. */
function page(storage) {
  const [outbox, sent, unanswered, unawaited] = [createOutbox(storage), [], [], []];
  outbox.open({
    newName: () => String(++names),
    send: (request) => new Promise((resolve) => sent.push(request) && unanswered.push(resolve)),
    onDelivery: (change, _, isAwaited) => isAwaited || unawaited.push(change.path),
    onChange() {},
  });
  async function answer(headers = {}) {
    unanswered.shift()({ response: new Response("", { headers }), text: "done" });
    await settled();
  }
  async function answerAll() {
    outbox.drive();
    while (unanswered.length) await answer();
  }
  return { ...outbox, sent, unawaited, answer, answerAll, paths: () => sent.map(({ path }) => path) };
}

const put = (path, more = {}) => ({ method: "PUT", path, json: {}, ...more });

test("changes go one at a time, and each leaves storage only once it is answered", async () => {
  const storage = browser();
  const here = page(storage);
  const [first] = [here.post(put("/a")), here.post(put("/b"))];
  assert.deepEqual([here.paths(), storage.namesFrom("outbox.").length], [["/a"], 2]);
  await here.answer();
  assert.equal((await first).text, "done");
  assert.deepEqual([here.paths(), storage.namesFrom("outbox.").length], [["/a", "/b"], 1]);
});

test("what closed pages left goes first and in order, whatever the clock says", async (context) => {
  const storage = browser();
  context.mock.timers.enable({ apis: ["Date"], now: 2e12 });
  page(storage).keep(put("/a"));
  context.mock.timers.setTime(0);
  page(storage).keep(put("/b"));
  const here = page(storage);
  here.post(put("/c"));
  await here.answerAll();
  assert.deepEqual(here.paths(), ["/a", "/b", "/c"]);
  assert.deepEqual(here.unawaited, ["/a", "/b"]);
});

test("a held change waits to be released, and its page's own fields are sent but not stored", async () => {
  const storage = browser();
  const here = page(storage);
  const change = here.keep(put("/held", { json: { count: 1 } }));
  here.post(put("/other"));
  await here.answerAll();
  assert.deepEqual(here.paths(), ["/other"]);
  here.release(change, { panels: "all" });
  assert.deepEqual([here.sent[1].json, storage.get(change.name).json], [{ count: 1, panels: "all" }, { count: 1 }]);
});

test("a waiting change gives way to a later one on its topic", async () => {
  const here = page(browser());
  here.post(put("/busy"));
  const replaced = here.post(put("/old", { topic: "cell" }));
  here.post(put("/new", { topic: "cell" }));
  await here.answerAll();
  assert.deepEqual([await replaced, here.paths()], [null, ["/busy", "/new"]]);
});

test("a change that its own page has sent meanwhile is not sent again", async () => {
  const storage = browser();
  const own = page(storage);
  own.post(put("/a"));
  const other = page(storage);
  await own.answerAll();
  await other.answerAll();
  assert.deepEqual([other.paths(), other.waiting()], [[], []]);
});

test("commands follow the copy that the first of their visit made, even on a later page", async () => {
  const storage = browser();
  const here = page(storage);
  for (const visit of ["one", "one", "two"]) here.post(put("/runs/preset.xor/commands", { json: { visit } }));
  await here.answer({ "X-Run": "copy" });
  const later = page(storage);
  await later.answerAll();
  assert.deepEqual(later.paths(), ["/runs/copy/commands", "/runs/preset.xor/commands"]);
});

test("sending what waits includes another tab's changes, and says whether all went", async () => {
  const storage = browser();
  const here = page(storage);
  page(storage).keep(put("/typed-in-another-tab"));
  assert.equal(await here.sendWaiting(0), false);
  const again = here.sendWaiting();
  await here.answer();
  assert.deepEqual([await again, here.paths()], [true, ["/typed-in-another-tab"]]);
});

test("a change that storage has no room for is still sent, and is known to be at risk until then", async () => {
  const here = page(browser({}, true));
  here.post(put("/a"));
  assert.equal(here.isAllKept(), false);
  await here.answerAll();
  assert.deepEqual([here.paths(), here.isAllKept()], [["/a"], true]);
});

test("changes from the release before keep their order, and are taken to be made on nothing", async () => {
  const command = { command: { do: "step" }, visit: "v", sender: "s", number: 1 };
  const left = [
    { name: "outbox.x", madeAt: 1798586440003, ...put("/answers", { json: { answers: { z: "12" } } }) },
    { name: "outbox.y", madeAt: 1798586440001, ...put("/answers", { json: { answers: { z: "1", a: "0" } } }) },
    { name: "outbox.z", madeAt: 1798586440004, method: "PATCH", path: "/run", json: { name: "Mine" } },
    { name: "outbox.w", madeAt: 1798586440002, method: "POST", path: "/commands", json: command },
  ];
  const storage = browser(Object.fromEntries(left.map((change) => [change.name, change])));
  page(storage).keep(put("/new", { json: { isNew: true } }));
  const here = page(storage);
  await here.answerAll();
  assert.deepEqual(
    here.sent.map(({ json }) => json),
    [
      { answers: { z: "1", a: "0" }, revision: 0, sender: "outbox.y", number: 1 },
      command,
      { answers: { z: "12" }, revision: 0, sender: "outbox.y", number: 3 },
      { name: "Mine", was: "" },
      { isNew: true },
    ],
  );
});
