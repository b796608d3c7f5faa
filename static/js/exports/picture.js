// A piece of the page as one stand-alone SVG. Plots are layers of SVG with HTML captions, and each is put where the
// browser laid it out.
import { copied, isLeftOut, made, NOT_XML, plainColour } from "./svg.js";

const MARGIN = 10;

class Picture {
  /** @type {Element[]} */
  parts = [];
  /** What must be inside the picture's edge. @type {DOMRect[]} */
  boxes = [];

  /** @param {Element} element */
  add(element, zoom = 1) {
    if (isLeftOut(element)) return;
    const [box, style] = [element.getBoundingClientRect(), getComputedStyle(element)];
    if (element instanceof SVGSVGElement) return this.addSvg(element, box);
    this.addBox(box, style, zoom);
    if (element instanceof HTMLInputElement) {
      if (["text", "number"].includes(element.type)) this.addValue(element, box, style, zoom);
      return;
    }
    this.addSwatch(element, box);
    for (const child of element.childNodes) {
      if (child instanceof Element) this.add(child, zoom);
      else if (child instanceof Text) this.addWords(child, style, zoom);
    }
  }

  /**
   * @param {SVGSVGElement} svg
   * @param {DOMRect} box
   */
  addSvg(svg, box) {
    const copy = copied(svg, {});
    for (const key of /** @type {const} */ (["x", "y", "width", "height"])) copy.setAttribute(key, box[key].toFixed(2));
    this.parts.push(copy);
    this.boxes.push(box);
    if (copy.getAttribute("overflow") === "visible") {
      this.boxes.push(...Array.from(svg.querySelectorAll("text"), (text) => text.getBoundingClientRect()));
    }
    for (const island of svg.querySelectorAll("foreignObject")) {
      for (const child of island.children) this.add(child, island.getScreenCTM()?.a);
    }
  }

  /**
   * A background, with the border if it goes all round.
   * @param {DOMRect} box
   * @param {CSSStyleDeclaration} style
   */
  addBox({ x, y, width, height }, style, zoom = 1) {
    const [fill, alpha] = plainColour(style.backgroundColor);
    const border = Math.min(parseFloat(style.borderTopWidth), parseFloat(style.borderLeftWidth)) * zoom;
    if (!alpha && !border) return;
    const rounding =
      parseFloat(style.borderTopLeftRadius) * (style.borderTopLeftRadius.endsWith("%") ? width / 100 : zoom);
    const outline = { stroke: plainColour(style.borderTopColor)[0], "stroke-width": border };
    const rx = Math.min(rounding, height / 2);
    const inside = { x: x + border / 2, y: y + border / 2, width: width - border, height: height - border };
    this.parts.push(made("rect", { ...inside, rx, fill, "fill-opacity": alpha, ...outline }));
  }

  /**
   * A legend's key, drawn by ::before at the start of its line.
   * @param {Element} element
   * @param {DOMRect} box
   */
  addSwatch(element, box) {
    const style = getComputedStyle(element, "::before");
    const [width, height] = [parseFloat(style.width), parseFloat(style.height) || 0];
    if (style.content !== '""' || !width) return;
    const [x, middle] = [box.x + parseFloat(getComputedStyle(element).paddingLeft), box.y + box.height / 2];
    const line = parseFloat(style.borderLeftWidth) ? 0 : parseFloat(style.borderTopWidth);
    if (!line) return this.addBox(new DOMRect(x, middle - height / 2, width, height), style);
    const look = { stroke: plainColour(style.borderTopColor)[0], "stroke-width": line };
    const dashes = style.borderTopStyle === "solid" ? "none" : "3 2";
    this.parts.push(made("path", { d: `M${x} ${middle}h${width}`, ...look, "stroke-dasharray": dashes }));
  }

  /**
   * @param {HTMLInputElement} input
   * @param {DOMRect} box
   * @param {CSSStyleDeclaration} style
   * @param {number} zoom
   */
  addValue(input, box, style, zoom) {
    this.addText(input.value, box, style, zoom, { x: box.right - 6 * zoom, "text-anchor": "end" });
  }

  /**
   * HTML text, a line at a time as the browser broke it.
   * @param {Text} node
   * @param {CSSStyleDeclaration} style
   * @param {number} zoom
   */
  addWords(node, style, zoom) {
    /** @type {{words: string[], box: DOMRect}[]} */
    const lines = [];
    const range = document.createRange();
    for (const word of node.data.matchAll(/\S+/g)) {
      range.setStart(node, word.index);
      range.setEnd(node, word.index + word[0].length);
      const [box, line] = [range.getBoundingClientRect(), lines.at(-1)];
      if (line && Math.abs(line.box.y - box.y) < 1) {
        line.words.push(word[0]);
        line.box.width = box.right - line.box.x;
      } else if (box.width) lines.push({ words: [word[0]], box });
    }
    for (const { words, box } of lines) this.addText(words.join(" "), box, style, zoom, { x: box.x });
  }

  /**
   * @param {string} words
   * @param {DOMRect} box
   * @param {CSSStyleDeclaration} style
   * @param {number} zoom
   * @param {Record<string, string | number>} across
   */
  addText(words, box, style, zoom, across) {
    const size = parseFloat(style.fontSize) * zoom;
    const text = made("text", {
      ...across,
      y: box.y + box.height / 2 + 0.35 * size,
      fill: plainColour(style.color)[0],
      "font-family": style.fontFamily,
      "font-size": size,
      "font-style": style.fontStyle,
      "font-weight": style.fontWeight,
    });
    text.textContent = words.replace(NOT_XML, "");
    this.parts.push(text);
    this.boxes.push(box);
  }
}

/** @param {Element} element */
function groundBehind(element) {
  for (let at = /** @type {Element | null} */ (element); at; at = at.parentElement) {
    const [colour, alpha] = plainColour(getComputedStyle(at).backgroundColor);
    if (alpha === 1) return colour;
  }
  return "white";
}

/**
 * @param {Element} element
 * @param {HTMLElement | null} legend One that the page keeps hidden. It goes under the picture.
 */
export function pictureOf(element, legend) {
  const picture = new Picture();
  picture.add(element);
  if (legend) {
    const { left, width, bottom } = element.getBoundingClientRect();
    const top = Math.max(bottom, ...picture.boxes.map((box) => box.bottom)) + MARGIN;
    Object.assign(legend.style, { left: `${left}px`, top: `${top}px`, width: `${width}px` });
    legend.hidden = false;
    picture.add(legend);
    legend.hidden = true;
  }
  const boxes = [element.getBoundingClientRect(), ...picture.boxes].filter((box) => box.width && box.height);
  const x = Math.floor(Math.min(...boxes.map((box) => box.left))) - MARGIN;
  const y = Math.floor(Math.min(...boxes.map((box) => box.top))) - MARGIN;
  const width = Math.ceil(Math.max(...boxes.map((box) => box.right))) + MARGIN - x;
  const height = Math.ceil(Math.max(...boxes.map((box) => box.bottom))) + MARGIN - y;
  const svg = made("svg", { width, height, viewBox: `${x} ${y} ${width} ${height}` });
  svg.setAttribute("text-rendering", "geometricPrecision");
  svg.append(made("rect", { x, y, width, height, fill: groundBehind(element) }), ...picture.parts);
  return svg;
}

/**
 * @param {Element} svg
 * @returns {Promise<HTMLImageElement>} What a canvas can draw.
 */
export async function imageOf(svg) {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(svg))}`;
  await image.decode();
  return image;
}

/**
 * @param {HTMLCanvasElement} canvas
 * @returns {Promise<Blob>}
 */
export const pngOf = (canvas) =>
  new Promise((done, fail) => canvas.toBlob((png) => (png ? done(png) : fail(new Error("No PNG was made.")))));
