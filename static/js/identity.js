// Who this browser is. Its key owns every run that it starts, and is sent only in a header.

/** The path prefix that the server is reached under. */
export const root = document.documentElement.dataset.root ?? "";

/** crypto.randomUUID is missing over plain HTTP, which is how a class reaches the server. */
export function randomToken(bytes = 12) {
  return Array.from(crypto.getRandomValues(new Uint8Array(bytes)), (byte) => byte.toString(16).padStart(2, "0")).join(
    "",
  );
}

/**
 * Read, or with a value write, something that the browser keeps. A framed page may be denied storage.
 * @param {string} name
 * @param {string} [value]
 */
export function kept(name, value) {
  try {
    if (value !== undefined) localStorage.setItem(`halfplane.${name}`, value);
    return localStorage.getItem(`halfplane.${name}`);
  } catch {
    return value ?? null;
  }
}

export const key = kept("key") ?? kept("key", randomToken(24)) ?? "";
export const authorization = { Authorization: `Bearer ${key}` };
