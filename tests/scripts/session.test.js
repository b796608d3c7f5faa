import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as settled } from "node:timers/promises";
import { createOutbox } from "../../static/js/lib/outbox.js";
import { createSession } from "../../static/js/run/sending.js";
import { display, planes } from "./display.js";

/** A session on run "a", with a real outbox and reel. Requests stay unanswered until `answer` is called. */
function open(unsent = []) {
  const [sent, unanswered, painted, heard, adopted, forgotten] = [[], [], [], [], [], []];
  const request = (path, { json, headers } = {}) =>
    new Promise((resolve) => sent.push({ path, headers, ...json }) && unanswered.push(resolve));
  const nothing = () => {};
  const outbox = createOutbox({ get: nothing, set: () => true, remove: nothing, namesFrom: () => [] });
  const send = (change) => request(change.path, change);
  outbox.open({ newName: () => crypto.randomUUID(), send, onDelivery: nothing, onChange: nothing });
  const page = {
    request,
    name: () => "playground",
    panels: () => [{ panel: "plane", key: "first" }],
    draw: async (html) => painted.push(html),
    announce: (name) => heard.push(name),
    adopt: (run) => adopted.push(run),
    forget: (run) => forgotten.push(run),
    context: nothing,
    noteWork: nothing,
    report: nothing,
  };
  const { reel, drawn, tick } = display();
  const session = createSession(page, reel, outbox);
  const left = unsent.map((json) => outbox.keep({ method: "POST", path: "/runs/a/commands", json }));
  session.open({ run: "a", seen: "opening", isStored: true }, left);

  async function answer(text = "", more = {}, status = 200) {
    await settled();
    const headers = { "X-Owner": "true", "X-Status": "running", ...more };
    unanswered.shift()({ response: new Response(null, { status, headers }), text });
    await settled();
  }
  const commands = () => sent.map(({ command }) => command);
  return { ...session, outbox, sent, commands, unanswered, answer, painted, drawn, tick, heard, adopted, forgotten };
}

const [STEP, UNDO, RESET] = [{ do: "step" }, { do: "undo" }, { do: "reset" }];
const flatOut = () => ({ command: STEP, eager: true });

test("commands go in order, numbered, with one in flight", async () => {
  const here = open();
  for (const command of [STEP, UNDO, RESET]) here.send(command);
  for (const left of [3, 2, 1]) {
    assert.deepEqual([here.unanswered.length, here.waitingCommands().length], [1, left]);
    await here.answer();
  }
  assert.deepEqual(here.commands(), [STEP, UNDO, RESET]);
  assert.deepEqual(
    here.sent.map(({ number }) => number),
    [1, 2, 3],
  );
});

test("a command says what was on screen when it was given, and not when it was sent", async () => {
  const here = open();
  here.send(STEP);
  here.send(UNDO);
  await here.answer("", { "X-Seen": "stepped" });
  here.send(RESET);
  await here.answer("", { "X-Seen": "undone" });
  assert.deepEqual(
    here.sent.map(({ seen }) => seen),
    ["opening", "opening", "stepped"],
  );
});

test("a refused command paints nothing, and those behind it still go", async () => {
  const here = open();
  const outcomes = Promise.all([here.send(UNDO), here.send(STEP)]);
  await here.answer("refusal", {}, 422);
  await here.answer("stepped");
  assert.deepEqual([await outcomes, here.painted.join("")], [[false, true], "stepped"]);
});

test("a waiting part of a drag gives way to the next, which starts where it did", async () => {
  const here = open();
  const move = (from, at) => ({ do: "move", from, at });
  const moves = [move(0, 1), move(1, 2), move(2, 3)].map((command) => here.send(command, { gesture: "drag" }));
  assert.equal(here.outbox.waiting().length, 2);
  await here.answer();
  await here.answer();
  assert.deepEqual(here.commands(), [move(0, 1), move(1, 3)]);
  assert.deepEqual(await Promise.all(moves), [true, true, true]);
});

test("what an earlier page left goes first, and its visit carries on", async () => {
  const here = open([{ command: UNDO, visit: "earlier" }]);
  here.send(STEP);
  await here.answer();
  assert.deepEqual([here.commands(), here.sent[1].visit], [[UNDO, STEP], "earlier"]);
});

test("the page moves to the copy that a command made, and waiting commands follow", async () => {
  const here = open();
  here.send(STEP);
  here.send(UNDO);
  await here.answer("", { "X-Run": "copy" });
  assert.deepEqual([here.adopted, here.sent[1].path], [["copy"], "/runs/copy/commands"]);
});

test("it is idle only once the last result is painted", async () => {
  const here = open();
  here.send(STEP);
  const paintedByThen = here.whenIdle().then(() => [...here.painted]);
  here.send(UNDO);
  await here.answer("stepped");
  await here.answer("undone");
  assert.deepEqual(await paintedByThen, ["stepped", "undone"]);
});

test("a click during Play goes before the next burst", async () => {
  const here = open();
  here.keepSending(flatOut);
  here.send(UNDO);
  await here.answer(planes(1), { "X-Steps": "0,1" });
  await here.answer();
  assert.deepEqual([here.commands(), here.unanswered.length], [[STEP, UNDO, STEP], 1]);
});

test("Pause rewinds the run to the picture on screen, past a burst that was still on its way", async () => {
  const here = open();
  here.keepSending(flatOut);
  await here.answer(planes(1, 2, 3), { "X-Steps": "0,1,2,3" });
  await here.tick();
  here.keepSending(() => null);
  await here.answer(planes(4, 5, 6), { "X-Steps": "3,4,5,6" });
  await here.tick(3);
  assert.deepEqual([here.drawn, here.commands().at(-1)], [["plane 1"], { do: "rewind", step: 1, reached: 6 }]);
});

test("Play is said to have ended only once its last frame has been shown", async () => {
  const here = open();
  here.keepSending(flatOut);
  await here.answer(planes(1, 2), { "X-Steps": "0,1,2", "X-Status": "converged" });
  await here.tick();
  assert.equal(here.heard.includes("ended"), false);
  await here.tick();
  assert.equal(here.heard.includes("ended"), true);
});

test("a switch waits for the commands before it, and later ones go to the new run as a new visit", async () => {
  const here = open();
  here.send(STEP);
  const hasSwitched = here.switchTo("b");
  await settled();
  assert.equal(here.sent.length, 1);
  await here.answer();
  await here.answer("run b");
  here.send(UNDO);
  assert.deepEqual(
    [await hasSwitched, ...here.sent.map(({ path }) => path)],
    [true, "/runs/a/commands", "/runs/b/frame?panels=plane:first", "/runs/b/commands"],
  );
  assert.notEqual(here.sent[2].visit, here.sent[0].visit);
});

test("a command that is given during a switch calls the switch off", async () => {
  const here = open();
  const hasSwitched = here.switchTo("b");
  await settled();
  here.send(STEP);
  await here.answer("run b");
  assert.deepEqual([await hasSwitched, here.currentRun(), here.painted], [false, "a", []]);
});

test("a switch to a deleted run forgets it, and stays", async () => {
  const here = open();
  const hasSwitched = here.switchTo("gone");
  await here.answer("", {}, 404);
  assert.deepEqual([await hasSwitched, here.currentRun(), here.forgotten], [false, "a", ["gone"]]);
});

test("a refresh that a command has overtaken is not painted", async () => {
  const here = open();
  here.refresh();
  here.send(STEP);
  await here.answer("stale");
  await here.answer("stepped");
  assert.deepEqual(here.painted, ["stepped"]);
});
