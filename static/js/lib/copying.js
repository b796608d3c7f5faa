// The Copy button beside a field of text.
import { byId } from "./dialogs.js";

/** @param {HTMLElement} button */
async function copy(button) {
  const field = /** @type {HTMLInputElement} */ (byId(button.dataset.copy ?? ""));
  field.focus();
  field.select();
  let copied = true;
  try {
    await navigator.clipboard.writeText(field.value);
  } catch {
    // There is no clipboard object over plain HTTP.
    copied = document.execCommand("copy");
  }
  button.textContent = copied ? "Copied" : "Press Ctrl+C";
  field.addEventListener("blur", () => button.replaceChildren("Copy"), { once: true });
}

/** @param {HTMLElement} holder */
export function startCopying(holder) {
  holder.addEventListener("click", ({ target }) => {
    if (target instanceof HTMLElement && target.dataset.copy) copy(target);
    else if (target instanceof HTMLInputElement && target.readOnly) target.select();
  });
}
