// The plane under a mouse, a finger or the keyboard. A press that does not move uses the tool; one that does, drags.

import { at as atStage } from "../lib/exchanges.js";
import { refresh } from "../lib/htmx.js";
import { randomToken } from "../lib/identity.js";
import { distance, dragFrom, inside, lineHandles, pointNear, points, SIDE } from "./handles.js";
import { isHidden } from "./hidden.js";
import { send } from "./session.js";

/**
 * @typedef {import("./handles.js").Spot} Spot
 * @typedef {ReturnType<typeof dragFrom>} Drag
 * @typedef {{from: Spot, reach: number, slop: number, dragsAfter: number, drag: Drag, gesture?: string}} Press
 */

const MOUSE = { reach: 11, slop: 4 };
const FINGER = { reach: 18, slop: 9 };
/** A follower's finger must rest this long before it drags. One that moves at once is scrolling the page. */
const HOLD = 300;
/** A tap this soon after the page has moved was meant to stop it. */
const SCROLL_SETTLING = 120;
const DOUBLE_TAP = 500;
const KEY_STRIDE = 20;
/** @type {Record<string, Spot>} */
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** Null where the page offers no tools: there the line and the points can be dragged, but no point added. */
function tool() {
  const chosen = document.querySelector('[name="tool"]:checked') ?? document.querySelector('[name="tool"]');
  return chosen instanceof HTMLInputElement && !isHidden(chosen) ? chosen.value : null;
}

/** @param {HTMLElement} plane */
export function startPlane(plane) {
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
      if (point) send({ do: name, at: point.at, row: point.row }, { source: plane });
    } else if (name !== null) {
      send({ do: "place", at, label: Number(name) }, { source: plane });
    }
  }

  /** @type {Map<number, Press>} */
  const presses = new Map();
  let scrolledAt = -SCROLL_SETTLING;
  addEventListener("scroll", (event) => {
    scrolledAt = event.timeStamp;
  });

  plane.addEventListener("pointerdown", (event) => {
    const [isMouse, isFinger] = [event.pointerType === "mouse", event.pointerType === "touch"];
    const mustHold = isFinger && document.body.classList.contains("following");
    const isOnATerm = event.target instanceof Element && event.target.closest("[data-term]");
    if (event.button || isOnATerm || (mustHold && event.timeStamp - scrolledAt < SCROLL_SETTLING)) return;
    const pointer = isMouse ? MOUSE : FINGER;
    const [from, reach, slop] = [spotOf(event), inUnits(pointer.reach), inUnits(pointer.slop)];
    const dragsAfter = mustHold ? event.timeStamp + HOLD : 0;
    presses.set(event.pointerId, { from, reach, slop, dragsAfter, drag: dragFrom(from, reach) });
    plane.setPointerCapture(event.pointerId);
    plane.classList.remove("keyed");
  });

  // The first half of a double click can close a dialog, and the second then falls on the plane beneath it.
  let beganOnPlane = false;
  addEventListener("mousedown", (event) => {
    if (event.detail <= 1) beganOnPlane = event.composedPath().includes(plane);
    else if (!beganOnPlane) presses.clear();
  });
  // A finger's taps are counted only after it has lifted, which is too late.
  let tappedDialogAt = -DOUBLE_TAP;
  addEventListener("pointerdown", ({ target, pointerType, timeStamp }) => {
    if (pointerType === "mouse") return;
    if (target instanceof Element && target.closest("dialog")) tappedDialogAt = timeStamp;
    else if (timeStamp - tappedDialogAt < DOUBLE_TAP) presses.clear();
  });

  plane.addEventListener("pointermove", (event) => {
    const [press, at] = [presses.get(event.pointerId), spotOf(event)];
    if (!press) {
      plane.toggleAttribute("data-over", dragFrom(at, inUnits(MOUSE.reach)) !== null);
    } else if (!press.gesture && distance(press.from, at) <= press.slop) {
      return;
    } else if (press.drag && event.timeStamp >= press.dragsAfter) {
      press.gesture ??= randomToken();
      send(press.drag(at), { source: plane, gesture: press.gesture });
    } else if (event.pointerType === "touch") {
      presses.delete(event.pointerId); // A swipe is no tap, even if the page has nowhere to scroll.
    }
  });

  plane.addEventListener("pointerup", (event) => {
    const press = presses.get(event.pointerId);
    presses.delete(event.pointerId);
    if (press && !press.gesture) use(tool(), press.from, press.reach);
  });
  plane.addEventListener("pointercancel", (event) => presses.delete(event.pointerId));

  // A finger on empty plane scrolls the page; one that has hold of something does not.
  /** @param {TouchEvent} event */
  function keepStill(event) {
    const hasHold = [...presses.values()].some((press) => press.drag && event.timeStamp >= press.dragsAfter);
    if (hasHold && event.cancelable) event.preventDefault();
  }
  plane.addEventListener("touchstart", keepStill, { passive: false });
  plane.addEventListener("touchmove", keepStill, { passive: false });

  /** @type {Spot} */
  let cursor = [SIDE / 2, SIDE / 2];
  let visited = -1;
  /** @type {{drag: Drag, gesture: string} | null} */
  let carried = null;

  plane.addEventListener("keydown", (event) => {
    if (event.target !== plane || event.ctrlKey || event.metaKey || event.altKey || event.key === "Shift") return;
    const [key, direction] = [event.key.toLowerCase(), DIRECTIONS[event.key]];
    const isCarrying = direction && event.shiftKey;
    carried = isCarrying ? (carried ?? { drag: dragFrom(cursor, KEY_STRIDE), gesture: randomToken() }) : null;
    if (direction) {
      cursor = [inside(cursor[0] + KEY_STRIDE * direction[0]), inside(cursor[1] + KEY_STRIDE * direction[1])];
      if (carried?.drag) send(carried.drag(cursor), { source: plane, gesture: carried.gesture });
    } else if (key === "n" && points().length) {
      visited = (visited + (event.shiftKey ? points().length - 1 : 1)) % points().length;
      cursor = points().at(visited)?.at ?? cursor;
    } else if (key === "w" || key === "l") {
      const [across, down] = lineHandles()?.[key === "w" ? "tip" : "tail"] ?? cursor;
      cursor = [inside(across), inside(down)];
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

  // The server tells a screen reader what is there.
  const words = /** @type {HTMLElement} */ (document.getElementById("cursor-words"));
  atStage(words, "before:request", ({ request }) => {
    request.action += `?x=${cursor[0]}&y=${cursor[1]}`;
    return true;
  });

  function showCursor() {
    refresh(words);
    plane.classList.add("keyed");
    plane.querySelector("#plane-cursor path")?.setAttribute("transform", `translate(${cursor.join(" ")})`);
  }

  plane.addEventListener("focus", () => plane.matches(":focus-visible") && showCursor());
}
