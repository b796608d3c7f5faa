// Copying the page's SVG so that it needs no stylesheet: computed styles become attributes that any program reads.

const SVG = "http://www.w3.org/2000/svg";
const CONTROLS =
  'button, select, input[type="range"], script, .unseen, .hit, .resize, .handle, svg [data-part="model"]';
const INHERITED = `fill fill-opacity fill-rule stroke stroke-width stroke-opacity stroke-dasharray stroke-dashoffset
  stroke-linecap stroke-linejoin font-family font-size font-style font-weight text-anchor dominant-baseline
  image-rendering paint-order writing-mode`.split(/\s+/);
/** With the values that need no mention. */
const OWN = { opacity: "1", "stop-color": "rgb(0, 0, 0)" };
const ONLY_FOR_THE_PAGE = /^(class|style|role|tabindex|aria-|data-|hx-)/;
// Control characters are text to HTML, but make an XML file unreadable.
export const NOT_XML = /[^\t\n\r\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

/**
 * @param {string} name
 * @param {Record<string, string | number>} attributes
 */
export function made(name, attributes = {}) {
  const element = document.createElementNS(SVG, name);
  for (const [key, value] of Object.entries(attributes)) {
    element.setAttribute(key, typeof value === "number" ? String(Math.round(value * 100) / 100) : value);
  }
  return element;
}

/**
 * Older programs know neither rgba() nor color(), so a colour becomes rgb() and an opacity.
 * @param {string} colour
 * @returns {[string, number]}
 */
export function plainColour(colour) {
  if (!/^(rgba?|color)\(/.test(colour)) return [colour, 1];
  const [red = 0, green = 0, blue = 0, alpha = 1] = (colour.match(/[\d.]+(e-\d+)?/g) ?? []).map(Number);
  const scale = colour.startsWith("color") ? 255 : 1;
  return [`rgb(${[red, green, blue].map((part) => Math.round(part * scale)).join(", ")})`, alpha];
}

/** @param {CSSStyleDeclaration} style */
function inherited(style) {
  const values = Object.fromEntries(INHERITED.map((name) => [name, style.getPropertyValue(name)]));
  for (const paint of ["fill", "stroke"]) {
    const [colour, alpha] = plainColour(values[paint]);
    values[paint] = colour;
    values[`${paint}-opacity`] = String(alpha * Number(values[`${paint}-opacity`]));
  }
  for (const length of ["stroke-width", "stroke-dasharray", "stroke-dashoffset", "font-size"]) {
    values[length] = values[length].replace(/calc\((.*?)\)/g, "$1").replaceAll("px", "");
  }
  return values;
}

/** @param {Element} element */
export function isLeftOut(element) {
  const { display, visibility, opacity } = getComputedStyle(element);
  return element.matches(CONTROLS) || display === "none" || visibility === "hidden" || opacity === "0";
}

/**
 * Charts are stretched to their box and keep their line width by `vector-effect`, which few programs honour.
 * So the stretch goes into the path's own numbers.
 * @param {Element} path
 * @param {DOMMatrix | null} stretch
 */
function unstretch(path, stretch) {
  if (!stretch?.a || !stretch.d) return;
  const { a: x, d: y } = stretch;
  /** @type {Record<string, number[]>} */
  const factors = { h: [x], v: [y], a: [x, y, 1, 1, 1, x, y] };
  const scaled = path.getAttribute("d")?.replace(/([a-df-z])([^a-df-z]*)/gi, (_, command, text) => {
    const by = factors[command.toLowerCase()] ?? [x, y];
    const numbers = /** @type {string[]} */ (text.match(/-?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?/gi) ?? []);
    return command + numbers.map((number, index) => +(Number(number) * by[index % by.length]).toFixed(2)).join(" ");
  });
  path.setAttribute("d", scaled ?? "");
  path.setAttribute("transform", `${path.getAttribute("transform") ?? ""} scale(${1 / x} ${1 / y})`.trim());
}

/**
 * @param {Element} element
 * @param {Record<string, string>} around The inherited style of its parent, which need not be repeated.
 * @returns {Element}
 */
export function copied(element, around) {
  const [copy, style] = [made(element.localName), getComputedStyle(element)];
  for (const { name, value } of element.attributes) {
    if (!ONLY_FOR_THE_PAGE.test(name) && !INHERITED.includes(name)) copy.setAttribute(name, value);
  }
  const values = inherited(style);
  for (const name of INHERITED) if (values[name] !== around[name]) copy.setAttribute(name, values[name]);
  for (const [name, usual] of Object.entries(OWN)) {
    if (style.getPropertyValue(name) !== usual) copy.setAttribute(name, style.getPropertyValue(name));
  }
  if (element instanceof SVGSVGElement)
    copy.setAttribute("overflow", style.overflow === "visible" ? "visible" : "hidden");
  if (element instanceof SVGCircleElement) copy.setAttribute("r", style.getPropertyValue("r").replace("px", ""));
  if (element instanceof SVGPathElement && style.vectorEffect !== "none") unstretch(copy, element.getScreenCTM());
  for (const child of element.childNodes) {
    if (child instanceof Text) copy.append(child.data.replace(NOT_XML, ""));
    else if (child instanceof Element && !child.matches("foreignObject") && !isLeftOut(child)) {
      copy.append(copied(child, values));
    }
  }
  return copy;
}
