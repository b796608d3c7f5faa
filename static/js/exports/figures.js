// Any plot as a file. A button names an element in `data-figure` and the file in `data-file`.

import { save } from "../lib/saving.js";
import { embedFonts } from "./fonts.js";
import { imageOf, pictureOf, pngOf } from "./picture.js";

const PNG_WIDTH = 2000;

/** @param {Element} svg */
async function asPng(svg) {
  const image = await imageOf(svg);
  const scale = Math.max(2, PNG_WIDTH / Math.max(image.width, image.height));
  const canvas = document.createElement("canvas");
  [canvas.width, canvas.height] = [Math.round(image.width * scale), Math.round(image.height * scale)];
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return pngOf(canvas);
}

/** @param {Element} svg */
const asSvg = (svg) => new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" });

/** @param {Event} click */
async function saveFigure({ target }) {
  const { figure, file, legend = "" } = target instanceof HTMLElement ? target.dataset : {};
  const element = figure && document.querySelector(figure);
  if (!element || !file) return;
  // For this instant a stylesheet may give it more room than the page can.
  element.classList.add("being-pictured");
  const svg = pictureOf(element, document.getElementById(legend));
  element.classList.remove("being-pictured");
  await embedFonts(svg);
  save(file.endsWith(".png") ? await asPng(svg) : asSvg(svg), file);
}

/** @param {HTMLElement} holder */
export function startFigures(holder) {
  holder.addEventListener("click", saveFigure);
  holder.addEventListener("htmx:before:settle", () => {
    for (const button of holder.querySelectorAll("button")) {
      const { figure } = button.dataset;
      if (figure) button.disabled = !document.querySelector(figure)?.getClientRects().length;
    }
  });
}
