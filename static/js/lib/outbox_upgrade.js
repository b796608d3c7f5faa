// The migration of changes that an earlier release left in a browser. They are known by `madeAt`, and do not say what
// they were made on. So each is taken to be made on nothing: it fills an empty place, and replaces nobody's entry.

/** @typedef {import("./outbox.js").Change} Change */

/**
 * @param {(Change & {madeAt?: number})[]} stored
 * @returns {Change[]} Those that needed no change are the same objects.
 */
export function upgraded(stored) {
  const old = stored.filter(({ madeAt }) => madeAt).sort((a, b) => Number(a.madeAt) - Number(b.madeAt));
  // One sender for them all, so that a later answer to a cell follows on from an earlier one.
  const sender = old[0]?.name.slice(-24);
  const renewed = old.map(({ madeAt, ...change }, index) => {
    const json = { ...change.json };
    if (json.answers) Object.assign(json, { revision: 0, sender, number: index + 1 });
    if (change.method === "PATCH") json.was = "";
    return { ...change, json, turn: index - old.length };
  });
  return [...renewed, ...stored.filter(({ madeAt }) => !madeAt)];
}
