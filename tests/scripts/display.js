// A real reel on a display that moves on only when it is told to.
import { setImmediate as settled } from "node:timers/promises";
import { createReel } from "../../static/js/run/reel.js";

export const panel = (id, words) => `<hx-partial hx-target="#${id}">${words}</hx-partial>`;
export const burstOf = (...frames) => frames.join("<!--next frame-->");
/** A burst whose plane shows each of these steps. */
export const planes = (...steps) => burstOf(...steps.map((step) => panel("plane", step)));

export function display() {
  const [drawn, waiting] = [[], []];
  let now = 1000;
  const reel = createReel({
    tick: () => new Promise((resolve) => waiting.push(resolve)),
    mayTrail: (id) => id !== "plane",
    draw: async (panels) => drawn.push(panels.map(({ id, html }) => `${id} ${html}`).join(", ")),
  });
  async function tick(count = 1) {
    for (let done = 0; done < count; done += 1) {
      now += 16;
      for (const resolve of waiting.splice(0)) resolve(now);
      await settled();
    }
  }
  return { reel, drawn, tick };
}
