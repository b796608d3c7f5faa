// What the browser keeps for us, by name. A framed page may be denied storage, and storage may be full.

const PREFIX = globalThis.document?.documentElement.dataset.storage ?? "halfplane.";
/** Changes each time that the browser passes to someone else. It is absent until it first does. */
const VISITOR = "visitor";
/** These hold plain text, and all others JSON. */
const PLAIN = ["key", "theme", "guide", "solved", "anonymous"];
/** Whose page this is. @type {{visitor: string | null}} */
const page = { visitor: null };

/** @type {(name: string) => {parse(text: any): any, stringify(value: unknown): string}} */
const formatOf = (name) => (PLAIN.includes(name) ? { parse: (text) => text, stringify: String } : JSON);

/** @param {() => Storage} storage */
function storeIn(storage) {
  /** @type {<T>(work: () => T, otherwise: T) => T} */
  function tryTo(work, otherwise) {
    try {
      return work();
    } catch {
      return otherwise;
    }
  }
  return {
    /** @type {(name: string) => any} Null if there is none. */
    get: (name) => tryTo(() => formatOf(name).parse(storage().getItem(PREFIX + name)), null),
    /** @type {(name: string, value: unknown) => boolean} Whether it was kept. */
    set: (name, value) =>
      hasVisitorLeft() ||
      tryTo(() => storage().setItem(PREFIX + name, formatOf(name).stringify(value)) === undefined, false),
    /** @type {(name: string) => unknown} */
    remove: (name) => hasVisitorLeft() || tryTo(() => storage().removeItem(PREFIX + name), undefined),
    /** @type {(start: string) => string[]} */
    namesFrom: (start) =>
      tryTo(() => Object.keys(storage()), [])
        .filter((name) => name.startsWith(PREFIX + start))
        .map((name) => name.slice(PREFIX.length)),
  };
}

export const inBrowser = storeIn(() => localStorage);
export const inTab = storeIn(() => sessionStorage);

/** @returns {boolean} Whether this page belongs to someone who has been forgotten, and so may store nothing more. */
export function hasVisitorLeft() {
  const present = inBrowser.get(VISITOR);
  return present !== null && present !== page.visitor;
}

/** Call this as a page starts. A tab's own storage, and its history, may be an earlier visitor's. */
export function meetVisitor() {
  const visitor = inBrowser.get(VISITOR);
  page.visitor = visitor; // Or else the tab's storage could not be cleared.
  if (visitor !== null && inTab.get(VISITOR) !== visitor) {
    for (const name of inTab.namesFrom("")) inTab.remove(name);
    inTab.set(VISITOR, visitor);
  }
  // Back, or a reload, has come to a page that an earlier visitor opened.
  if (!(history.state && VISITOR in history.state)) history.replaceState({ ...history.state, [VISITOR]: visitor }, "");
  page.visitor = history.state[VISITOR];
}

/**
 * Erase all that is kept, and tell every other tab.
 * @param {string} next Any text that has not been used before.
 * @param {string[]} spared
 */
export function forgetVisitor(next, spared) {
  inBrowser.set(VISITOR, next);
  page.visitor = next;
  inTab.set(VISITOR, next);
  for (const store of [inBrowser, inTab])
    for (const name of store.namesFrom("")) if (![VISITOR, ...spared].includes(name)) store.remove(name);
}
