// On a step unit's squared paper, the line of the last weights that the student has written.
import { inAscii } from "../lib/numerals.js";

const SIDE = 1000;

/** @param {string} text NaN unless it is a number or a fraction. The server has the last word on that. */
function numberIn(text) {
  const [top, bottom = 1] = inAscii(text).replaceAll(",", ".").split("/").map(Number.parseFloat);
  return top / bottom;
}

/**
 * @param {Element} problem
 * @param {number[]} start
 * @param {number} biasSign −1 if the bias is written as θ.
 */
function latestWeights(problem, start, biasSign) {
  let latest = start;
  for (const row of problem.querySelectorAll("tr:has(input[data-column])")) {
    const written = [...start];
    for (const { dataset, value } of row.querySelectorAll("input")) {
      if (dataset.column) written[Number(dataset.column)] = numberIn(value) * (dataset.column === "2" ? biasSign : 1);
    }
    if (written.every(Number.isFinite)) latest = written;
  }
  return latest;
}

/** @param {Element} problem */
export function drawOwnLine(problem) {
  const group = problem.querySelector("[data-own-line]");
  if (!group) return;
  const { start, biasSign, low, high } = JSON.parse(group.getAttribute("data-own-line") ?? "");
  const [w1, w2, b] = latestWeights(problem, start, biasSign);
  const [length, far] = [Math.hypot(w1, w2), 2 * (high - low)];
  /** @type {(along: number, ahead: number) => string} From the line's nearest point to the origin. */
  const spot = (along, ahead) => {
    const [x, y] = [w1 * (ahead - b / length) - w2 * along, w2 * (ahead - b / length) + w1 * along];
    return `${(SIDE * (x / length - low)) / (high - low)} ${(SIDE * (high - y / length)) / (high - low)}`;
  };
  const line = `M${spot(-far, 0)}L${spot(far, 0)}`;
  const depth = far + Math.abs(b / length);
  const [firingSide, boundary] = group.children;
  boundary.setAttribute("d", length ? line : "");
  firingSide.setAttribute("d", length ? `${line}L${spot(far, depth)}L${spot(-far, depth)}` : "");
}
