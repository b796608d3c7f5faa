// Any plot as a file. A button names an element in `data-figure` and the file in `data-file`.
import { pictureOf } from "./files_picture.js";

const PNG_WIDTH = 2000;

/**
 * @param {string} svg
 * @returns {Promise<Blob>}
 */
async function asPng(svg) {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  const scale = Math.max(2, PNG_WIDTH / Math.max(image.width, image.height));
  const canvas = document.createElement("canvas");
  [canvas.width, canvas.height] = [Math.round(image.width * scale), Math.round(image.height * scale)];
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((done, fail) => canvas.toBlob((png) => (png ? done(png) : fail(new Error("No PNG was made.")))));
}

document.addEventListener("click", async ({ target }) => {
  const { figure, file, legend = "" } = target instanceof HTMLElement ? target.dataset : {};
  const element = figure && document.querySelector(figure);
  if (!element || !file) return;
  // For this instant a stylesheet may give it more room than the page can.
  element.classList.add("being-pictured");
  const svg = new XMLSerializer().serializeToString(pictureOf(element, document.getElementById(legend)));
  element.classList.remove("being-pictured");
  const content = file.endsWith(".png") ? await asPng(svg) : new Blob([svg], { type: "image/svg+xml" });
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(content), download: file });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
});
