// The plane under a mouse, a finger or the keyboard. A press that does not move uses the tool; one that does, drags.
import { distance, dragFrom, inside, pointNear, points, SIDE } from "./handles.js";
import { isHidden } from "./hidden.js";
import { randomToken } from "./identity.js";
import { send } from "./session.js";

/** @typedef {import("./handles.js").Spot} Spot */

const MOUSE = { reach: 11, slop: 4 };
const FINGER = { reach: 18, slop: 9 };
const KEY_STRIDE = 20;
/** @type {Record<string, Spot>} */
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** Null where the page offers no tools: there the line and the points can be dragged, but no point added. */
function tool() {
  const chosen = document.querySelector('[name="tool"]:checked') ?? document.querySelector('[name="tool"]');
  return chosen instanceof HTMLInputElement && !isHidden(chosen) ? chosen.value : null;
}

/** @param {HTMLElement} plane */
function listen(plane) {
  /** @type {(pixels: number) => number} */
  const inUnits = (pixels) => (pixels * SIDE) / plane.clientWidth;

  /** @type {(event: {clientX: number, clientY: number}) => Spot} */
  function spotOf({ clientX, clientY }) {
    const { left, top, width, height } = plane.getBoundingClientRect();
    return [inside(((clientX - left) * SIDE) / width), inside(((clientY - top) * SIDE) / height)];
  }

  /** @type {(name: string | null, at: Spot, reach: number) => void} */
  function use(name, at, reach) {
    if (name === "erase" || name === "relabel") {
      const point = pointNear(at, 1.5 * reach);
      send({ do: name, at: point?.at ?? at }, { source: plane });
    } else if (name !== null) {
      send({ do: "place", at, label: Number(name) }, { source: plane });
    }
  }

  /** @type {Map<number, {from: Spot, reach: number, slop: number, drag: ReturnType<typeof dragFrom>, gesture?: string}>} */
  const presses = new Map();

  plane.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    const pointer = event.pointerType === "mouse" ? MOUSE : FINGER;
    const [from, reach] = [spotOf(event), inUnits(pointer.reach)];
    presses.set(event.pointerId, { from, reach, slop: inUnits(pointer.slop), drag: dragFrom(from, reach) });
    plane.setPointerCapture(event.pointerId);
    plane.classList.remove("keyed");
  });

  plane.addEventListener("pointermove", (event) => {
    const [press, at] = [presses.get(event.pointerId), spotOf(event)];
    if (!press) {
      plane.toggleAttribute("data-over", dragFrom(at, inUnits(MOUSE.reach)) !== null);
    } else if (press.drag && (press.gesture || distance(press.from, at) > press.slop)) {
      press.gesture ??= randomToken();
      send(press.drag(at), { source: plane, gesture: press.gesture });
    }
  });

  plane.addEventListener("pointerup", (event) => {
    const press = presses.get(event.pointerId);
    presses.delete(event.pointerId);
    if (press && !press.gesture) use(tool(), press.from, press.reach);
  });
  plane.addEventListener("pointercancel", (event) => presses.delete(event.pointerId));

  // A finger on empty plane scrolls the page; one on something that can be dragged does not.
  plane.addEventListener(
    "touchstart",
    (event) => {
      if ([...presses.values()].some((press) => press.drag)) event.preventDefault();
    },
    { passive: false },
  );

  /** @type {Spot} */
  let cursor = [SIDE / 2, SIDE / 2];
  let visited = -1;
  /** @type {{drag: ReturnType<typeof dragFrom>, gesture: string} | null} */
  let carried = null;

  plane.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.key === "Shift") return;
    const [key, direction] = [event.key.toLowerCase(), DIRECTIONS[event.key]];
    const isCarrying = direction && event.shiftKey;
    carried = isCarrying ? (carried ?? { drag: dragFrom(cursor, KEY_STRIDE), gesture: randomToken() }) : null;
    if (direction) {
      cursor = [inside(cursor[0] + KEY_STRIDE * direction[0]), inside(cursor[1] + KEY_STRIDE * direction[1])];
      if (carried?.drag) send(carried.drag(cursor), { source: plane, gesture: carried.gesture });
    } else if (key === "n" && points().length) {
      visited = (visited + (event.shiftKey ? points().length - 1 : 1)) % points().length;
      cursor = points().at(visited)?.at ?? cursor;
    } else if (key === "enter") {
      use(tool(), cursor, KEY_STRIDE);
    } else if (["r", "delete", "backspace"].includes(key) && tool() !== null) {
      use(key === "r" ? "relabel" : "erase", cursor, KEY_STRIDE);
    } else {
      return;
    }
    event.preventDefault();
    showCursor();
  });

  function showCursor() {
    plane.classList.add("keyed");
    plane.querySelector("#plane-cursor path")?.setAttribute("transform", `translate(${cursor.join(" ")})`);
  }

  plane.addEventListener("focus", () => plane.matches(":focus-visible") && showCursor());
}

const plane = document.getElementById("plane");
if (plane) listen(plane);
