// What the browser keeps for us, as JSON. A framed page may be denied storage, and storage may be full.

const PREFIX = "halfplane.";

/** @param {() => Storage} storage */
function jsonIn(storage) {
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
    get: (name) => tryTo(() => JSON.parse(storage().getItem(PREFIX + name) ?? "null"), null),
    /** @type {(name: string, value: unknown) => boolean} Whether it was kept. */
    set: (name, value) => tryTo(() => storage().setItem(PREFIX + name, JSON.stringify(value)) === undefined, false),
    /** @type {(name: string) => void} */
    remove: (name) => tryTo(() => storage().removeItem(PREFIX + name), undefined),
    /** @type {(start: string) => string[]} */
    namesFrom: (start) =>
      tryTo(() => Object.keys(storage()), [])
        .filter((name) => name.startsWith(PREFIX + start))
        .map((name) => name.slice(PREFIX.length)),
  };
}

export const inBrowser = jsonIn(() => localStorage);
export const inTab = jsonIn(() => sessionStorage);
