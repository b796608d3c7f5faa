// A picture may fetch nothing, so it carries the page's fonts inside it.
import { made } from "./svg.js";

/** Each font's rule, by its address. @type {Map<string, string>} */
const inlined = new Map();

/** @param {string} family */
const unquoted = (family) => family.replaceAll('"', "");

/** @param {CSSFontFaceRule} rule */
async function withFontInside(rule) {
  const source = rule.style.getPropertyValue("src");
  const address = new URL(source.split('"')[1], rule.parentStyleSheet?.href ?? "").href;
  if (!inlined.has(address)) {
    // The page has loaded it, so the browser's copy serves even when the server cannot be reached.
    const bytes = new Uint8Array(await (await fetch(address, { cache: "force-cache" })).arrayBuffer());
    const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
    inlined.set(address, rule.cssText.replace(source, `url("data:font/woff2;base64,${base64}")`));
  }
  return inlined.get(address);
}

/**
 * Only those that the page has needed, which keeps most pictures small.
 * @param {Element} svg
 */
export async function embedFonts(svg) {
  const needed = [...document.fonts]
    .filter(({ status, family }) => status === "loaded" && svg.querySelector(`[font-family*="${unquoted(family)}"]`))
    .map(({ family }) => unquoted(family));
  const rules = [...document.styleSheets]
    .flatMap((sheet) => [...sheet.cssRules])
    .filter((rule) => rule instanceof CSSFontFaceRule)
    .filter(({ style }) => needed.includes(unquoted(style.getPropertyValue("font-family"))));
  const style = made("style");
  style.textContent = (await Promise.all(rules.map(withFontInside))).join("\n");
  svg.prepend(style);
}
