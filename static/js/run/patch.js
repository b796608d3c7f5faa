// Making an element on the page like another, by changing only what differs.

/** The words that a sentence was last given, and the elements among them. @type {WeakMap<Element, {words: string, parts: Element[]}>} */
const sentences = new WeakMap();

/** @param {Element} element */
export const hasWords = (element) =>
  element instanceof HTMLElement &&
  Array.from(element.childNodes).some((node) => node instanceof Text && /\p{L}/u.test(node.data));

/** @param {ChildNode} shown @param {ChildNode} wanted It may be taken apart. */
export function patch(shown, wanted) {
  if (shown.nodeName !== wanted.nodeName) {
    shown.replaceWith(wanted);
  } else if (shown instanceof Element && wanted instanceof Element) {
    if (shown.isEqualNode(wanted)) return;
    patchAttributes(shown, wanted);
    if (hasWords(wanted)) patchSentence(shown, wanted);
    else patchChildren(shown, wanted);
  } else if (shown.nodeValue !== wanted.nodeValue) {
    shown.nodeValue = wanted.nodeValue;
  }
}

/** @param {Element} shown @param {Element} wanted */
function patchAttributes(shown, wanted) {
  for (const name of shown.getAttributeNames()) if (!wanted.hasAttribute(name)) shown.removeAttribute(name);
  for (const name of wanted.getAttributeNames()) {
    const value = wanted.getAttribute(name) ?? "";
    if (shown.getAttribute(name) !== value) shown.setAttribute(name, value);
  }
}

/** @param {Element} shown @param {Element} wanted */
function patchChildren(shown, wanted) {
  let [old, fresh] = [shown.firstChild, wanted.firstChild];
  while (old || fresh) {
    const [nextOld, nextFresh] = [old?.nextSibling ?? null, fresh?.nextSibling ?? null];
    if (old && fresh) patch(old, fresh);
    else if (fresh) shown.append(fresh);
    else old?.remove();
    [old, fresh] = [nextOld, nextFresh];
  }
}

/**
 * A browser's translator rewrites a sentence's words, and may reorder the numbers in it. While the server sends the same
 * words, they are left as they are, and each number is found by its element and not by its place.
 * @param {Element} shown @param {Element} wanted
 */
function patchSentence(shown, wanted) {
  const words = JSON.stringify(Array.from(wanted.childNodes, (node) => node.nodeValue ?? [node.nodeName]));
  const last = sentences.get(shown);
  if (last?.words === words && last.parts.every((part) => shown.contains(part))) {
    for (const [index, part] of Array.from(wanted.children).entries()) patch(last.parts[index], part);
  } else {
    patchChildren(shown, wanted);
    sentences.set(shown, { words, parts: Array.from(shown.children) });
  }
}
