// Painting an animation's frames. The server's panels are laid out off the screen, and pictured as a still would be.

import { once, refusalIn } from "../lib/network.js";
import { embedFonts } from "./fonts.js";
import { imageOf, pictureOf } from "./picture.js";

const FIRST_BATCH = 4;
const BATCH = 16;
const SMALLEST_TYPE = 0.5;

/**
 * Panels have the same ids as the page's own, so they go in a shadow tree.
 * @param {DocumentFragment} reply The slide, and then its stylesheets.
 * @param {AbortSignal} signal
 */
async function staged(reply, signal) {
  const host = Object.assign(document.createElement("div"), { className: "off-the-screen" });
  const [slide, links] = [reply.children[0], [...reply.querySelectorAll("link")]];
  host.attachShadow({ mode: "open" }).append(...links, slide);
  signal.throwIfAborted();
  signal.addEventListener("abort", () => host.remove());
  document.body.append(host);
  const unreachable = new Error("Halfplane could not be reached. Try again.");
  await Promise.all(
    links.map(
      (link) => new Promise((onload, fail) => Object.assign(link, { onload, onerror: () => fail(unreachable) })),
    ),
  );
  return slide;
}

/**
 * A slide cannot scroll. The type only ever shrinks, so that it does not jump about from frame to frame.
 * @param {Element} slide
 */
function fitArithmetic(slide) {
  const room = slide.querySelector(".recorded-arithmetic");
  if (!(room instanceof HTMLElement)) return;
  let size = parseFloat(room.style.fontSize) || 1.3;
  room.style.fontSize = `${size}rem`;
  while (room.scrollHeight > room.clientHeight + 1 && size > SMALLEST_TYPE) {
    size *= 0.94;
    room.style.fontSize = `${size}rem`;
  }
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Element} slide
 */
async function paint(canvas, slide) {
  fitArithmetic(slide);
  // Laying the frame out may have asked for a rare character, whose width is not yet known.
  slide.getBoundingClientRect();
  await document.fonts.ready;
  const [svg, { x, y, width, height }] = [pictureOf(slide, null), slide.getBoundingClientRect()];
  svg.setAttribute("viewBox", `${x} ${y} ${width} ${height}`);
  svg.setAttribute("width", String(canvas.width));
  svg.setAttribute("height", String(canvas.height));
  await embedFonts(svg);
  canvas.getContext("2d", { willReadFrequently: true })?.drawImage(await imageOf(svg), 0, 0);
}

/**
 * Paints each position in turn, while the server draws those that follow.
 * @param {HTMLCanvasElement} canvas
 * @param {URL} address Of the frames, without their positions.
 * @param {number[]} positions
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<number>} How many have been painted.
 */
export async function* paintings(canvas, address, positions, signal) {
  /** @param {number} start */
  function fetchFrom(start) {
    const wanted = positions.slice(start, start + (start ? BATCH : FIRST_BATCH));
    const reply = once(`${address}&at=${wanted.join("&at=")}`, { signal }).then(({ response, text }) => {
      if (!response.ok) throw new Error(refusalIn({ text }).cause);
      return text;
    });
    // A failure is met when the reply is awaited.
    reply.catch(() => {});
    return reply;
  }

  let [coming, done] = [fetchFrom(0), 0];
  let slide;
  while (done < positions.length) {
    const { content } = Object.assign(document.createElement("template"), { innerHTML: await coming });
    const drawings = Array.from(content.querySelectorAll("template"), (one) => one.content.children[0]);
    /** @type {number[][]} */
    const batch = JSON.parse(content.getElementById("drawings")?.dataset.frames ?? "");
    if (done + batch.length < positions.length) coming = fetchFrom(done + batch.length);
    slide ??= await staged(content, signal);
    for (const places of batch) {
      for (const place of places) {
        const shown = slide.querySelector(`#${drawings[place].id}`);
        if (shown !== drawings[place]) shown?.replaceWith(drawings[place]);
      }
      await paint(canvas, slide);
      done += 1;
      yield done;
    }
  }
}
