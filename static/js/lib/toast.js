// A refusal is shown beside the control that caused it.

const GAP = 6;
const toast = () => /** @type {HTMLElement} */ (document.getElementById("problem"));

/** Its words as they were given, since a browser's translator may rewrite those on the page. */
export const lastProblem = () => toast().dataset.words ?? "";

export function clearProblem() {
  Object.assign(toast(), { hidden: true, textContent: "" });
  for (const control of document.querySelectorAll("[aria-invalid]")) control.removeAttribute("aria-invalid");
}

/**
 * @param {string} words
 * @param {Element | null} [source]
 */
export function showProblem(words, source) {
  clearProblem();
  const note = Object.assign(toast(), { hidden: false, textContent: words });
  note.dataset.words = words;
  if (source instanceof HTMLInputElement) source.setAttribute("aria-invalid", "true");
  const box = (
    source?.isConnected ? source : (document.getElementById("plane") ?? document.body)
  ).getBoundingClientRect();
  const { width, height } = note.getBoundingClientRect();
  const isLarge = box.height > 100;
  const below = isLarge ? box.top + box.height / 3 : box.bottom + GAP;
  const top = below + height < innerHeight ? below : box.top - height - GAP;
  const left = isLarge ? box.left + (box.width - width) / 2 : box.left;
  note.style.top = `${Math.max(GAP, Math.min(top, innerHeight - height - GAP))}px`;
  note.style.left = `${Math.max(GAP, Math.min(left, innerWidth - width - GAP))}px`;
  clearTimeout(Number(note.dataset.timer));
  note.dataset.timer = String(setTimeout(clearProblem, 10_000));
}
