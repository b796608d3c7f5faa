// Requests that outlast a restart of the server, or a moment when it is busy.

const banner = /** @type {HTMLElement} */ (document.getElementById("connection"));
const TRY_AGAIN = [429, 502, 503, 504];
const LONGEST_WAIT = 2000;
const GIVE_UP_ON_A_TRY = 30_000;

/** @param {number} milliseconds */
export const wait = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * Ask until there is an answer. Only for requests that are safe to repeat.
 * @param {string} url
 * @param {RequestInit} options
 * @returns {Promise<{response: Response, text: string}>}
 */
export async function persist(url, options) {
  for (let pause = 150; ; pause = Math.min(2 * pause, LONGEST_WAIT)) {
    let asked = 0;
    try {
      const response = await fetch(url, { ...options, signal: AbortSignal.timeout(GIVE_UP_ON_A_TRY) });
      const text = await response.text();
      if (!TRY_AGAIN.includes(response.status)) {
        banner.hidden = true;
        return { response, text };
      }
      asked = 1000 * Number(response.headers.get("Retry-After")) || 0;
    } catch {
      // The server is away. The banner says so, and the loop tries again.
    }
    banner.hidden = false;
    // Spread out, so that a whole class does not come back in the same instant.
    await wait(Math.max(asked, pause) * (1 + Math.random() / 2));
  }
}
