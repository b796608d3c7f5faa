// A perceptron's update, when Step is pressed: ηx slides onto the tip of w, and then w and the line turn.
// It moves the shapes that the server has drawn for the result, so Play needs no more of either.
import { on } from "../lib/events.js";
import { mayMove } from "./motion.js";

const [WAIT, SLIDE, TURN] = [250, 650, 800];
const WHOLE = WAIT + SLIDE + TURN;
const SAMPLES = 16;

/** @typedef {{x: number, y: number}} Spot */

/** @type {(from: Spot, to: Spot) => Spot} */
const vector = (from, to) => ({ x: to.x - from.x, y: to.y - from.y });
/** @type {(from: Spot, to: Spot, share: number) => Spot} */
const between = (from, to, share) => ({ x: from.x + share * (to.x - from.x), y: from.y + share * (to.y - from.y) });
const shift = (/** @type {Spot} */ { x, y }, sign = 1) => `translate(${sign * x}px, ${sign * y}px)`;
const lengthOf = (/** @type {Spot} */ { x, y }) => Math.hypot(x, y);

/** Where a path begins or, with `share`, a spot along it. @param {Element | null} path */
function along(path, share = 0) {
  const isDrawn = path instanceof SVGPathElement && path.getAttribute("d");
  return isDrawn ? path.getPointAtLength(share * path.getTotalLength()) : null;
}

/** The spot of a straight path that is nearest to `spot`. @param {Element | null} line @param {Spot} spot */
function nearestOn(line, spot) {
  const [start, end] = [along(line), along(line, 1)];
  if (!start || !end) return spot;
  const [way, off] = [vector(start, end), vector(start, spot)];
  return between(start, end, (way.x * off.x + way.y * off.y) / (lengthOf(way) ** 2 || 1));
}

/**
 * @param {Element} picture It has the arrows `before`, `change` and `weights`.
 * @param {Element | null} plane If the picture lies on it.
 */
function animateUpdate(picture, plane) {
  const part = (/** @type {string} */ selector) => picture.querySelector(selector);
  const [shaft, head] = [part(".weights .shaft"), part(".weights .head")];
  const [tail, tip, oldTip] = [along(shaft), along(head), along(part(".change .shaft"))];
  if (!tail || !tip || !oldTip) return [];
  const [old, now] = [vector(tail, oldTip), vector(tail, tip)];
  const oldTail = nearestOn(plane?.querySelector(".ghost") ?? null, tail);
  const angle = Math.atan2(now.y, now.x);
  const poses = Array.from({ length: SAMPLES + 1 }, (_, sample) => {
    const [foot, w] = [between(oldTail, tail, sample / SAMPLES), between(old, now, sample / SAMPLES)];
    const turned = lengthOf(w) < 1 ? 0 : Math.atan2(now.x * w.y - now.y * w.x, now.x * w.x + now.y * w.y);
    return { foot, w, turned, stands: `${shift(foot)} rotate(${angle + turned}rad)` };
  });
  /** @type {(element: Element | null | undefined, frames: string[]) => Animation | undefined} */
  const turn = (element, transform) =>
    element?.animate({ transform }, { delay: WAIT + SLIDE, duration: TURN, easing: "ease-in-out", fill: "backwards" });

  // ηx sets out from the example: pointing at it if it is added, and away from it if it is taken away.
  const ring = part("circle.ring");
  const example = ring && { x: Number(ring.getAttribute("cx")), y: Number(ring.getAttribute("cy")) };
  const start = example ? vector(picture.matches('[data-update="+"]') ? tip : oldTip, example) : vector(oldTip, tail);
  const [aside, home] = [shift(vector(tail, oldTail)), shift({ x: 0, y: 0 })];
  const slide = { transform: [shift(start), shift(start), aside, home], easing: "ease-in-out" };
  const offset = [0, WAIT / WHOLE, (WAIT + SLIDE) / WHOLE, 1];

  const unturned = `rotate(${-angle}rad) ${shift(tail, -1)}`;
  const results = [
    ...picture.querySelectorAll(".label:not(.plain), .right-angle, .handle"),
    ...(plane?.querySelectorAll("#plane-field :is(image, .region, .boundary, .mistakes)") ?? []),
  ];
  const sides =
    along(plane?.querySelector("#plane-field .boundary") ?? null) && plane?.querySelector("#plane-turn > g");
  return [
    part(".arrow.change")?.animate({ ...slide, offset }, WHOLE),
    turn(part(".arrow.before"), [aside, home]),
    turn(
      shaft,
      poses.map(({ w, stands }) => `${stands} scale(${lengthOf(w) / lengthOf(now)}, 1) ${unturned}`),
    ),
    turn(
      head,
      poses.map(({ foot, w, turned }) => {
        const size = Math.min(1, lengthOf(w) / Math.min(30, lengthOf(now)));
        return `${shift(foot)} ${shift(w)} rotate(${turned}rad) scale(${size}) ${shift(tip, -1)}`;
      }),
    ),
    turn(
      sides,
      poses.map(({ stands }) => stands),
    ),
    // From w = 0 there was no line, so it only appears.
    sides?.animate(
      { visibility: ["visible", "visible", "visible"], opacity: lengthOf(old) < 1 ? [0, 0, 1] : [1, 1, 1] },
      WHOLE,
    ),
    ...results.map((result) => result.animate({ visibility: ["hidden", "hidden"] }, WHOLE)),
  ];
}

export function startTurn() {
  let isAwaited = false;
  /** @type {(Animation | undefined)[]} */
  let running = [];
  const stop = () => {
    for (const animation of running.splice(0)) animation?.cancel();
  };

  document.addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.closest("#step, #show-me button")) isAwaited = true;
  });
  on("command", stop);
  on("frame", ({ settled }) => {
    stop();
    if (!settled || !isAwaited) return;
    isAwaited = false;
    if (!mayMove()) return;
    const pictures = [...document.querySelectorAll("svg[data-update]")];
    running = pictures.flatMap((picture) => animateUpdate(picture, picture.closest("#plane")));
  });
}
