// Run in the page by legibility.py. Text that can be scrolled to, or that ends in an ellipsis, counts as legible.

const SLACK = 1.5;
// A line's box is taller than its letters.
const LEADING = 0.2;

const isShown = (element) => element.checkVisibility({ visibilityProperty: true, opacityProperty: true });

const knownEdges = new Map();

/** The edges that cut what an element holds, from the innermost out, or null under a clip path. */
function edgesAround(element) {
  if (element === document.body) return [];
  if (!knownEdges.has(element)) knownEdges.set(element, findEdges(element));
  return knownEdges.get(element);
}

function findEdges(element) {
  const style = getComputedStyle(element);
  if (style.clipPath !== "none") return null;
  const isInnerSvg = element instanceof SVGElement && element.ownerSVGElement && !element.matches("foreignObject");
  if (isInnerSvg || style.display === "contents") return edgesAround(element.parentElement);
  const own = [];
  for (const [axis, overflow, low, high] of [
    ["x", style.overflowX, "left", "right"],
    ["y", style.overflowY, "top", "bottom"],
  ]) {
    if (overflow === "visible" && !style.contain.includes("paint")) continue;
    const scrolls = ["auto", "scroll"].includes(overflow) || (axis === "x" && style.textOverflow === "ellipsis");
    own.push({ axis, low, high, scrolls, edge: element.getBoundingClientRect() });
  }
  const outer = style.position === "fixed" ? [] : edgesAround(element.parentElement);
  return outer && [...own, ...outer];
}

/** What is left of a box inside every ancestor, and whether one that cannot scroll cut it. */
function seenPart(whole, element) {
  const edges = edgesAround(element);
  if (!edges) return null;
  const box = { ...whole };
  const reachable = { x: false, y: false };
  let isCut = false;
  for (const { axis, low, high, scrolls, edge } of edges) {
    reachable[axis] ||= scrolls;
    isCut ||= !reachable[axis] && (box[low] < edge[low] - SLACK || box[high] > edge[high] + SLACK);
    [box[low], box[high]] = [Math.max(box[low], edge[low]), Math.min(box[high], edge[high])];
  }
  isCut ||= !reachable.x && (box.left < -SLACK || box.right > document.documentElement.clientWidth + SLACK);
  return { box, isCut };
}

function* linesOfText(root) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const range = document.createRange();
  while (walker.nextNode()) {
    const node = walker.currentNode;
    if (!node.data.trim() || !isShown(node.parentElement) || node.parentElement.closest("math")) continue;
    range.selectNodeContents(node);
    for (const { left, right, top, bottom, width, height } of range.getClientRects()) {
      const margin = LEADING * Math.min(height, width > height / 2 ? height : width);
      const seen = seenPart({ left, right, top: top + margin, bottom: bottom - margin }, node.parentElement);
      if (seen) yield { node, words: node.data.trim().slice(0, 40), ...seen };
    }
  }
}

// biome-ignore lint/correctness/noUnusedVariables: legibility.py calls it
function illegibleText(root) {
  const lines = [...linesOfText(root)];
  const faults = lines.filter((line) => line.isCut).map((line) => `“${line.words}” is cut off`);
  for (const [index, one] of lines.entries()) {
    for (const other of lines.slice(0, index)) {
      const across = Math.min(one.box.right, other.box.right) - Math.max(one.box.left, other.box.left);
      const down = Math.min(one.box.bottom, other.box.bottom) - Math.max(one.box.top, other.box.top);
      if (across > SLACK && down > SLACK && one.node !== other.node)
        faults.push(`“${one.words}” is printed over “${other.words}”`);
    }
  }
  for (const field of root.querySelectorAll('input[type="text"]:not([readonly])')) {
    const isCut = field.scrollWidth > field.clientWidth + SLACK && getComputedStyle(field).textOverflow !== "ellipsis";
    if (isShown(field) && isCut) faults.push(`“${field.value}” is cut off`);
  }
  return faults;
}
