import assert from "node:assert/strict";
import { test } from "node:test";
import { burstOf, display, panel, planes } from "./display.js";

test("frames are shown in order, one at each frame of the display", async () => {
  const { reel, drawn, tick } = display();
  reel.load(planes(1, 2), [0, 1, 2], {}, 0);
  reel.load(planes(3), [2, 3], {}, 0);
  await tick(2);
  assert.deepEqual(drawn, ["plane 1", "plane 2"]);
  await tick(5);
  assert.deepEqual(drawn, ["plane 1", "plane 2", "plane 3"]);
});

test("a slow burst is spread over a little less than the time that it took to come", async () => {
  const { reel, drawn, tick } = display();
  reel.load(planes(1, 2, 3, 4), [0, 1, 2, 3, 4], {}, 400); // 85 ms apart, after the first two
  await tick(11);
  assert.equal(drawn.length, 3);
  await tick();
  assert.equal(drawn.length, 4);
});

test("other panels trail one at a time, each at its newest", async () => {
  const { reel, drawn, tick } = display();
  const frame = (step) => ["plane", "curves", "detail"].map((id) => panel(id, step)).join("");
  reel.load(burstOf(frame(1), frame(2)), [0, 1, 2], {}, 0);
  await tick(4);
  assert.deepEqual(drawn, ["plane 1, curves 1", "plane 2, detail 2", "curves 2"]);
});

test("a stopped reel keeps its picture, and says how far the run is ahead of it", async () => {
  const { reel, drawn, tick } = display();
  reel.load(planes(20, 30, 40), [10, 20, 30, 40], {}, 0);
  await tick();
  assert.equal(reel.overshoot(), null);
  reel.stop();
  await tick(3);
  assert.deepEqual([drawn, reel.overshoot()], [["plane 20"], { step: 20, reached: 40 }]);
});

test("unloading forgets the frames and the keys of what was never shown", async () => {
  const { reel, drawn, tick } = display();
  reel.load(planes(1, 2), [0, 1, 2], { plane: "two" }, 0);
  reel.unload(true);
  assert.deepEqual(reel.keysToCome(), { plane: "two" });
  reel.unload();
  await tick(2);
  assert.deepEqual([drawn, reel.keysToCome()], [[], {}]);
});

test("running down ends when few enough frames are left, or at once when it is interrupted", async () => {
  const { reel, drawn, tick } = display();
  reel.load(planes(1, 2, 3, 4), [0, 1, 2, 3, 4], {}, 0);
  const shownByThen = reel.runDownTo(2, () => false).then((isDown) => isDown && drawn.length);
  await tick(3);
  assert.equal(await shownByThen, 2);
  const clicks = [];
  const interrupted = reel.runDownTo(0, () => clicks.length);
  clicks.push("click");
  reel.nudge();
  assert.equal(await interrupted, false);
});
