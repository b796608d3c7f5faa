// The drawing pad. Its strokes are part of the run's view, so the server reads them and followers see them.
import { on } from "../lib/events.js";
import { showProblem } from "../lib/toast.js";
import { send, waitingCommands } from "../run/session.js";

const LONGEST_DRAWING = 8000; // As in app/runs/view.py.
const SHORTEST_MOVE = 3;
const KEY_STEP = 10;
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {SVGSVGElement} pad */
export function startPad(pad) {
  const [ink, pen] = ["pad-ink", "pad-pen"].map((id) => document.getElementById(id));
  const side = pad.viewBox.baseVal.width;

  let drawing = "";
  let at = { x: side / 2, y: side / 5 };
  /** What holds the pen down: a pointer's id, or the keyboard. @type {number | "keys" | null} */
  let heldBy = null;
  /** Two at once make a diagonal. @type {Set<string>} */
  const arrowsDown = new Set();

  /** @param {string} strokes */
  function show(strokes) {
    drawing = strokes;
    ink?.setAttribute("d", drawing);
    pad.classList.toggle("blank", !drawing);
  }

  /** @param {string} strokes */
  function change(strokes) {
    if (strokes.length > LONGEST_DRAWING) return showProblem("The pad is full. Clear it, or take a stroke back.", pad);
    show(strokes);
    send({ do: "look", changes: { drawing, shows: "pad", picture: null } }, { gesture: "drawing", source: pad });
  }

  /** @param {{x: number, y: number}} spot */
  function moveTo(spot) {
    const [x = 0, y = 0] = [spot.x, spot.y].map((value) => Math.round(Math.min(Math.max(value, 0), side)));
    if (heldBy !== null && Math.hypot(x - at.x, y - at.y) < SHORTEST_MOVE) return;
    at = { x, y };
    pen?.setAttribute("transform", `translate(${x} ${y})`);
    if (heldBy !== null) change(`${drawing}L${x} ${y}`);
  }

  /** @param {number | "keys" | null} holder */
  function hold(holder) {
    heldBy = holder;
    pen?.classList.toggle("down", holder !== null);
    if (holder !== null) change(`${drawing}M${at.x} ${at.y}L${at.x} ${at.y}`);
  }

  /** @param {number} length How much of the drawing stays. */
  function cutTo(length) {
    hold(null);
    change(drawing.slice(0, length));
  }

  const takeBack = () => cutTo(Math.max(drawing.lastIndexOf("M"), 0));

  /** @param {KeyboardEvent} event */
  function press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in ARROWS) {
      arrowsDown.add(event.key);
      const spot = { ...at };
      for (const [across, down] of [...arrowsDown].map((key) => ARROWS[key] ?? [0, 0])) {
        spot.x += KEY_STEP * across;
        spot.y += KEY_STEP * down;
      }
      moveTo(spot);
    } else if (event.key === "Enter") hold(heldBy === null ? "keys" : null);
    else if (event.key === "Backspace") takeBack();
    else if (event.key === "Delete") cutTo(0);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  function showTheRunsDrawing() {
    const isAhead = heldBy !== null || waitingCommands().some((command) => command.do === "look");
    const drawn = document.querySelector("[data-drawing]")?.getAttribute("data-drawing") ?? "";
    if (!isAhead && drawn !== drawing) show(drawn);
  }

  /** @param {PointerEvent} event */
  const spotOf = (event) => new DOMPoint(event.clientX, event.clientY).matrixTransform(pad.getScreenCTM()?.inverse());

  pad.addEventListener("pointerdown", (event) => {
    if (event.button || !event.isPrimary) return;
    pad.setPointerCapture(event.pointerId);
    hold(null);
    moveTo(spotOf(event));
    hold(event.pointerId);
  });
  pad.addEventListener("pointermove", (event) => event.pointerId === heldBy && moveTo(spotOf(event)));
  pad.addEventListener("lostpointercapture", (event) => event.pointerId === heldBy && hold(null));
  pad.addEventListener("keydown", press);
  pad.addEventListener("keyup", (event) => arrowsDown.delete(event.key));
  pad.addEventListener("blur", () => {
    arrowsDown.clear();
    if (heldBy === "keys") hold(null);
  });
  document.getElementById("pad-undo")?.addEventListener("click", takeBack);
  document.getElementById("pad-clear")?.addEventListener("click", () => cutTo(0));
  on("frame", showTheRunsDrawing);
  moveTo(at);
  show("");
  showTheRunsDrawing();
}
