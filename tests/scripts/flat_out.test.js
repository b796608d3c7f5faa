import assert from "node:assert/strict";
import { test } from "node:test";
import { FIRST_SECONDS, secondsAfter } from "../../static/js/run/flat_out.js";

/** The milliseconds of training that it settles on, where the rest of a frame takes `rest`. */
function settled(rest) {
  let seconds = FIRST_SECONDS;
  for (let burst = 0; burst < 30; burst++) seconds = secondsAfter(seconds, 1000 * seconds + rest);
  return Math.round(10000 * seconds) / 10;
}

test("training fills what is left of a frame", () => {
  assert.deepEqual([2, 5, 9].map(settled), [17.5, 14.5, 10.5]);
});

test("on a slow machine training gets half of the time, up to a frame's worth", () => {
  assert.deepEqual([14, 400].map(settled), [14, 19.5]);
});

test("a server that trains for less than it was asked is not asked for ever more", () => {
  let seconds = FIRST_SECONDS;
  for (let burst = 0; burst < 100; burst++) seconds = secondsAfter(seconds, 1);
  assert.ok(seconds <= 0.0195);
});
