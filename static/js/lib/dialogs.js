// What every dialog needs.

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** Keys belong to an open dialog, even when what had the focus in it has gone. */
export const isDialogOpen = () => document.querySelector("dialog[open]") !== null;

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
