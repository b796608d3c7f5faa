// What is under a spot of the plane. The server says where things were drawn; this only measures distances.
import { waitingCommands } from "./session.js";

export const SIDE = 1000;
/** The server rounds a point's inputs, so it may lie this far from where it was put. */
const ROUNDING = 8;

/**
 * @typedef {[number, number]} Spot
 * @typedef {{at: Spot, row?: number, label?: unknown, isWaiting?: boolean}} Point
 * @typedef {{tail: Spot, tip: Spot, scale: number, ends: [Spot, Spot] | null}} LineHandles
 */

/** @param {number} value */
export const inside = (value) => Math.max(0, Math.min(SIDE, value));

/** @type {(a: Spot, b: Spot) => number} */
export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

const parsed = { text: "", points: /** @type {Point[]} */ ([]) };

function drawnPoints() {
  const layers = [...document.querySelectorAll("[data-handles]")];
  const text = `[${layers.map((layer) => layer.getAttribute("data-handles")).join()}]`;
  if (text !== parsed.text) {
    /** @type {[number, number, number][]} */
    const rows = JSON.parse(text).flat();
    Object.assign(parsed, { text, points: rows.map(([row, x, y]) => ({ row, at: [inside(x), inside(y)] })) });
  }
  return parsed.points;
}

/** The points as they will be once the waiting commands have been carried out. */
export function points() {
  let all = drawnPoints();
  for (const command of waitingCommands()) {
    const [at, from] = /** @type {[Spot, Spot]} */ ([command.at, command.from ?? command.at]);
    if (command.do === "place") all = [...all, { at, label: command.label, isWaiting: true }];
    if (command.do !== "move" && command.do !== "erase") continue;
    const point = nearest(all, from, ROUNDING);
    all = all.filter((other) => other !== point);
    if (point && command.do === "move") all.push({ ...point, at, isWaiting: true });
  }
  return all;
}

/**
 * @param {Point[]} candidates
 * @param {Spot} spot
 * @param {number} reach
 */
function nearest(candidates, spot, reach) {
  let [found, least] = [/** @type {Point | null} */ (null), reach];
  for (const point of candidates) {
    if (distance(point.at, spot) <= least) [found, least] = [point, distance(point.at, spot)];
  }
  return found;
}

/** @type {(spot: Spot, reach: number) => Point | null} */
export const pointNear = (spot, reach) => nearest(points(), spot, reach);

/**
 * A point is named by where it is, since erasing another changes its row. The row only tells apart two in one place.
 * @param {Point} point
 */
function carrying({ row, at: start }) {
  let last = start;
  return (/** @type {Spot} */ at) => {
    const from = last;
    last = at;
    return { do: "move", row, from, at };
  };
}

/** @returns {LineHandles | null} */
export const lineHandles = () => JSON.parse(document.querySelector("[data-line]")?.getAttribute("data-line") ?? "null");

/** A lesson step fixes whatever would void its task if it moved. @param {"points" | "arrow" | "line"} part */
const isFixed = (part) => Boolean(document.querySelector(`[data-fixed-${part}]`));

/**
 * What a drag that began at `spot` would move, as a function from the pointer's spot to a command.
 * @param {Spot} spot
 * @param {number} reach
 * @returns {((at: Spot) => import("./session.js").Command) | null}
 */
export function dragFrom(spot, reach) {
  const line = lineHandles();
  const point = isFixed("points") ? null : pointNear(spot, reach);
  const tipReach = (isFixed("points") ? 2 : 1.3) * reach;
  if (line && !isFixed("arrow") && distance(line.tip, spot) <= (point ? distance(point.at, spot) : tipReach)) {
    return (at) => ({ do: "aim", at, tail: line.tail.map(inside), scale: line.scale });
  }
  if (point) return carrying(point);
  if (!line?.ends || isFixed("line")) return null;
  const [a, b] = line.ends;
  const away = Math.abs((b[0] - a[0]) * (a[1] - spot[1]) - (a[0] - spot[0]) * (b[1] - a[1])) / distance(a, b);
  // Where no point can be moved or added, a press near the line can mean nothing else.
  return away <= (isFixed("points") ? 1.6 : 0.7) * reach ? (at) => ({ do: "slide", at }) : null;
}
