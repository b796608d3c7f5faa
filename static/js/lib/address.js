// The address holds what a reload should keep and a link can ask for.

/** @param {string} name */
export const inAddress = (name) => new URLSearchParams(location.search).get(name);

/** @param {string} address @param {Record<string, string | false>} fields False takes one out. */
export function withFields(address, fields) {
  const url = new URL(address, location.href);
  for (const [name, value] of Object.entries(fields)) {
    if (value) url.searchParams.set(name, value);
    else url.searchParams.delete(name);
  }
  return url.href;
}

/** Whether nobody at another computer could open it. @param {URL} address */
export const isLocal = ({ hostname }) => /^(localhost|127\.|\[::1])/.test(hostname);

/** The entry's state stays, since it says whose page this is. @param {Record<string, string | false>} fields */
export const noteInAddress = (fields, address = location.href) =>
  history.replaceState(history.state, "", withFields(address, fields));
