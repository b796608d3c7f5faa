import assert from "node:assert/strict";
import { test } from "node:test";
import { inBrowser, meetVisitor } from "../../static/js/lib/storage.js";

test("each name is read and written in the form that browsers already hold", () => {
  const key = "1234567890".repeat(4); // As JSON, this would be a number.
  const held = { key, theme: "dark", guide: " step play", solved: "a/b c/d", anonymous: "true", run: '"abc"' };
  const written = {};
  globalThis.localStorage = {
    getItem: (name) => held[name.replace("halfplane.", "")] ?? null,
    setItem: (name, text) => void Object.assign(written, { [name.replace("halfplane.", "")]: text }),
  };
  const read = Object.fromEntries(Object.keys(held).map((name) => [name, inBrowser.get(name)]));
  assert.deepEqual(read, { ...held, run: "abc" });
  for (const [name, value] of Object.entries(read)) inBrowser.set(name, value);
  assert.deepEqual(written, held);
});

test("a tab that an earlier visitor used is cleared when the next one opens a page in it", () => {
  const holding = (items) =>
    Object.setPrototypeOf(items, {
      getItem: (name) => items[name] ?? null,
      setItem: (name, text) => void Object.assign(items, { [name]: text }),
      removeItem: (name) => delete items[name],
    });
  globalThis.localStorage = holding({ "halfplane.visitor": '"next"' });
  globalThis.sessionStorage = holding({ "halfplane.run": '"earlier"' });
  globalThis.history = { replaceState: (state) => Object.assign(history, { state }) };
  meetVisitor();
  assert.deepEqual({ ...sessionStorage }, { "halfplane.visitor": '"next"' });
});
