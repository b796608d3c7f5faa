// The files that an animation can become. Each encoder takes frames from a canvas, one at a time.

import { randomToken, root } from "../lib/identity.js";
import { pngOf } from "./picture.js";

/**
 * @typedef {{canvas: HTMLCanvasElement, rate: number, count: number, signal: AbortSignal}} Film
 * @typedef {{add(): Promise<void> | void, finish(): Promise<Blob> | Blob}} Encoder
 */

/** The last frame stays this much longer, so that a loop has an end. */
const LAST_FRAME_SECONDS = 1.5;
const [GROUND, UNCHANGED] = [254, 255];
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

/**
 * A frame holds only the pixels that changed, with a palette of their own. So the file is small, and nothing flickers.
 * @param {Film} film
 * @returns {Promise<Encoder>}
 */
async function gif({ canvas, rate, count }) {
  const { GIFEncoder, quantize, applyPalette } = await library("gifenc");
  const [file, { width, height }] = [GIFEncoder(), canvas];
  const [places, colours] = [new Uint32Array(width * height), new Uint32Array(width * height)];
  let [before, added] = [new Uint32Array(width * height), 0];
  return {
    add() {
      const bytes = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d")).getImageData(0, 0, width, height);
      const pixels = new Uint32Array(bytes.data.buffer);
      const indices = new Uint8Array(pixels.length).fill(UNCHANGED);
      let changed = 0;
      for (let place = 0; place < pixels.length; place += 1) {
        if (pixels[place] === before[place]) continue;
        // The ground is kept exact, or whatever moved would leave a faint trail.
        if (pixels[place] === pixels[0]) indices[place] = GROUND;
        else {
          places[changed] = place;
          colours[changed++] = pixels[place];
        }
      }
      const rgba = new Uint8Array(colours.slice(0, changed).buffer);
      const found = changed ? quantize(rgba, GROUND) : [];
      const nearest = changed ? applyPalette(rgba, found) : [];
      for (let index = 0; index < changed; index += 1) indices[places[index]] = nearest[index];
      const palette = Array.from({ length: 256 }, (_, index) => found[index] ?? bytes.data.subarray(0, 3));
      const delay = 1000 * (1 / rate + (++added === count ? LAST_FRAME_SECONDS : 0));
      const overTheLast = { transparent: added > 1, transparentIndex: UNCHANGED, dispose: 1 };
      file.writeFrame(indices, width, height, { palette, delay, ...overTheLast });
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
