// What is under a spot of the plane. The server says where things were drawn; this only measures distances.

export const SIDE = 1000;

/**
 * @typedef {[number, number]} Spot
 * @typedef {{row: number, at: Spot}} Point
 * @typedef {{tail: Spot, tip: Spot, scale: number, ends: [Spot, Spot] | null}} LineHandles
 */

/** @param {number} value */
export const inside = (value) => Math.max(0, Math.min(SIDE, value));

/** @type {(a: Spot, b: Spot) => number} */
export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

let parsed = { text: "", points: /** @type {Point[]} */ ([]) };

export function points() {
  const layers = [...document.querySelectorAll("[data-handles]")];
  const text = `[${layers.map((layer) => layer.getAttribute("data-handles")).join()}]`;
  if (text !== parsed.text) {
    /** @type {[number, number, number][]} */
    const rows = JSON.parse(text).flat();
    parsed = { text, points: rows.map(([row, x, y]) => ({ row, at: [inside(x), inside(y)] })) };
  }
  return parsed.points;
}

/**
 * @param {Spot} spot
 * @param {number} reach
 */
export function pointNear(spot, reach) {
  let [nearest, least] = [/** @type {Point | null} */ (null), reach];
  for (const point of points()) {
    if (distance(point.at, spot) <= least) [nearest, least] = [point, distance(point.at, spot)];
  }
  return nearest;
}

/**
 * What a drag that began at `spot` would move, as a function from the pointer's spot to a command.
 * @param {Spot} spot
 * @param {number} reach
 * @returns {((at: Spot) => import("./session.js").Command) | null}
 */
export function dragFrom(spot, reach) {
  /** @type {LineHandles | null} */
  const line = JSON.parse(document.querySelector("[data-line]")?.getAttribute("data-line") ?? "null");
  // A lesson may fix its points, since moving one would void the task.
  const point = document.querySelector("[data-fixed-points]") ? null : pointNear(spot, reach);
  if (line && distance(line.tip, spot) <= (point ? distance(point.at, spot) : 1.3 * reach)) {
    return (at) => ({ do: "aim", at, tail: line.tail.map(inside), scale: line.scale });
  }
  if (point) return (at) => ({ do: "move", row: point.row, at });
  if (!line?.ends) return null;
  const [a, b] = line.ends;
  const away = Math.abs((b[0] - a[0]) * (a[1] - spot[1]) - (a[0] - spot[0]) * (b[1] - a[1])) / distance(a, b);
  return away <= 0.7 * reach ? (at) => ({ do: "slide", at }) : null;
}
