// The parts of a page hear of each other through `halfplane:` events on the document.

/** @type {(name: string, detail?: unknown) => unknown} */
export const announce = (name, detail) => document.dispatchEvent(new CustomEvent(`halfplane:${name}`, { detail }));

/** @type {(name: string, listener: (detail: any) => unknown) => void} */
export const on = (name, listener) =>
  document.addEventListener(`halfplane:${name}`, (event) => listener(/** @type {CustomEvent} */ (event).detail));
