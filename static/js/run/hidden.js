// A control that the link's ?hide= leaves out must not act, whether by a key or by a click on the plane.

/**
 * hide.css marks them, which tells them from what is only out of sight in another tab.
 * @param {Element | null} control
 */
export const isHidden = (control) => control !== null && getComputedStyle(control).getPropertyValue("--hidden") !== "";

/**
 * What a shortcut key does: it presses a button, if the page offers that button.
 * @param {string} id
 * @returns {boolean} Whether it does.
 */
export function pressIfOffered(id) {
  const button = document.getElementById(id);
  if (!button || isHidden(button)) return false;
  button.click();
  return true;
}
