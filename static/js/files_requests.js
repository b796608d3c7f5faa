// Asking the server on behalf of a dialog, which shows a failure itself instead of waiting it out.
import { authorization } from "./identity.js";

/**
 * @param {string} url
 * @param {RequestInit} [options]
 * @returns {Promise<Response>} A successful one. Anything else is thrown, as an error in words for the user.
 */
export async function ask(url, options = {}) {
  const response = await fetch(url, { ...options, headers: authorization }).catch((error) => {
    if (options.signal?.aborted) throw error;
    throw new Error("The server could not be reached. Nothing was changed; try again.");
  });
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({}));
  if (!refusal.cause) throw new Error("The server could not do that. Nothing was changed.");
  const place = /[.[]/.test(refusal.field) && !/^x\b/.test(refusal.field) ? `${refusal.field}: ` : "";
  throw new Error(place + refusal.cause);
}

/** @param {unknown} error */
export const wordsOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * A dialog that closes on a click beside it. It moves to the body, out of reach of whatever hides its button.
 * @param {string} name
 */
export function dialogNamed(name) {
  const dialog = /** @type {HTMLDialogElement} */ (byId(`${name}-dialog`));
  document.body.append(dialog);
  dialog.addEventListener("pointerdown", ({ target, clientX, clientY }) => {
    const { left, right, top, bottom } = dialog.getBoundingClientRect();
    if (target === dialog && (clientX < left || clientX > right || clientY < top || clientY > bottom)) dialog.close();
  });
  return dialog;
}
