// The files that an animation can become. Each encoder takes frames from a canvas, one at a time.

import { randomToken, root } from "../lib/identity.js";
import { pngOf } from "./picture.js";

/**
 * @typedef {() => AsyncGenerator<number>} Samples Paints a few frames, from the first to the last.
 * @typedef {{canvas: HTMLCanvasElement, rate: number, count: number, samples: Samples, signal: AbortSignal}} Film
 * @typedef {{add(): Promise<void> | void, finish(): Promise<Blob> | Blob}} Encoder
 */

/** The last frame stays this much longer, so that a loop has an end. */
const LAST_FRAME_SECONDS = 1.5;
const UNCHANGED = 255;
const VIDEO_BITS_A_FRAME = 1_000_000;

/** @type {Map<string, string>} */
const retries = new Map();

/**
 * Fetched only when wanted. A browser remembers a failed import, so another try has another address.
 * @param {string} name
 */
async function library(name) {
  try {
    return await import(`${root}/static/vendor/${name}.js${retries.get(name) ?? ""}`);
  } catch {
    retries.set(name, `?${randomToken()}`);
    throw new Error("The encoder could not be loaded. Check the connection, and try again.");
  }
}

/** @param {HTMLCanvasElement} canvas One number for each pixel. */
function pixelsOf(canvas) {
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  return new Uint32Array(context.getImageData(0, 0, canvas.width, canvas.height).data.buffer);
}

/** @type {(pixel: number) => number[]} */
const rgbOf = (pixel) => Array.from(new Uint8Array(Uint32Array.of(pixel).buffer, 0, 3));

/**
 * A frame holds only the pixels that changed, so the file is small. All frames have one palette, and a colour always
 * takes the same place in it: otherwise a repainted pixel would differ from its neighbours, and leave a ghost.
 * @param {Film} film
 * @returns {Promise<Encoder>}
 */
async function gif({ canvas, rate, count, samples }) {
  const { GIFEncoder, quantize, nearestColorIndex } = await library("gifenc");
  const sampled = [];
  for await (const _ of samples()) sampled.push(pixelsOf(canvas).buffer);
  const bytes = new Uint8Array(await new Blob(sampled).arrayBuffer());
  // The ground is exact, so that it matches the slide around it.
  const colours = [rgbOf(pixelsOf(canvas)[0]), ...quantize(bytes, UNCHANGED - 1)];
  const palette = Array.from({ length: UNCHANGED + 1 }, (_, index) => colours[index] ?? colours[0]);
  /** @type {Map<number, number>} */
  const places = new Map();
  /** @param {number} pixel */
  function placeOf(pixel) {
    if (!places.has(pixel)) places.set(pixel, nearestColorIndex(colours, rgbOf(pixel)));
    return places.get(pixel) ?? 0;
  }

  const file = GIFEncoder();
  let [before, added] = [new Uint32Array(0), 0];
  return {
    add() {
      const pixels = pixelsOf(canvas);
      const indices = new Uint8Array(pixels.length).fill(UNCHANGED);
      for (let at = 0; at < pixels.length; at += 1) if (pixels[at] !== before[at]) indices[at] = placeOf(pixels[at]);
      const delay = 1000 * (1 / rate + (++added === count ? LAST_FRAME_SECONDS : 0));
      const overTheLast = { transparent: added > 1, transparentIndex: UNCHANGED, dispose: 1 };
      file.writeFrame(indices, canvas.width, canvas.height, { delay, ...overTheLast, ...(added === 1 && { palette }) });
      before = pixels;
    },
    finish() {
      file.finish();
      return new Blob([file.bytes()], { type: "image/gif" });
    },
  };
}

/**
 * H.264 in an ordinary MP4, which is what PowerPoint and Keynote both take.
 * @param {Film} film
 * @returns {Promise<Encoder>}
 */
async function mp4({ canvas, rate, signal }) {
  const bunny = await library("mediabunny");
  const [bitrate, { width, height }] = [VIDEO_BITS_A_FRAME * rate, canvas];
  if (!(await bunny.canEncodeVideo("avc", { width, height, bitrate }))) {
    const reason = isSecureContext
      ? "This browser cannot make H.264 video"
      : "Over plain HTTP, a browser makes no video";
    throw new Error(`${reason}. PowerPoint and Keynote also play a GIF.`);
  }
  const format = new bunny.Mp4OutputFormat({ fastStart: "in-memory" });
  const output = new bunny.Output({ format, target: new bunny.BufferTarget() });
  const source = new bunny.CanvasSource(canvas, { codec: "avc", bitrate });
  output.addVideoTrack(source, { frameRate: rate });
  await output.start();
  signal.addEventListener("abort", () => output.state === "started" && output.cancel());
  let added = 0;
  return {
    add: () => source.add(added++ / rate, 1 / rate),
    async finish() {
      await output.finalize();
      return new Blob([output.target.buffer], { type: "video/mp4" });
    },
  };
}

/** @param {number} number */
const frameName = (number) => `frame-${String(number).padStart(3, "0")}`;

/** @param {Film} film */
function beamerFile({ count, rate }) {
  const size = "[width=\\linewidth, height=0.9\\textheight, keepaspectratio]";
  const last = String(count).padStart(3, "0");
  return [
    "% From Halfplane: one frame for each click. To have them play by themselves, load the animate package and write",
    `% \\animategraphics[autoplay, width=\\linewidth]{${rate}}{frame-}{001}{${last}}`,
    "\\documentclass[aspectratio=169]{beamer}",
    "\\begin{document}",
    "\\begin{frame}",
    "\\centering",
    ...Array.from({ length: count }, (_, index) => `\\includegraphics<${index + 1}>${size}{${frameName(index + 1)}}%`),
    "\\end{frame}",
    "\\end{document}",
    "",
  ].join("\n");
}

/**
 * @param {Film} film
 * @returns {Promise<Encoder>}
 */
async function zip(film) {
  const { zipSync, strToU8 } = await library("fflate");
  const files = new Map([["slides.tex", strToU8(beamerFile(film))]]);
  return {
    async add() {
      files.set(`${frameName(files.size)}.png`, new Uint8Array(await (await pngOf(film.canvas)).arrayBuffer()));
    },
    finish: () => new Blob([zipSync(Object.fromEntries(files), { level: 0 })], { type: "application/zip" }),
  };
}

/** @type {Record<string, {height: number, encoder: (film: Film) => Promise<Encoder>}>} */
export const FORMATS = {
  gif: { height: 720, encoder: gif },
  mp4: { height: 1080, encoder: mp4 },
  zip: { height: 1080, encoder: zip },
};
