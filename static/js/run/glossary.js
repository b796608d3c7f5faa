// A term explains itself on hover, focus or tap. Enter moves on to the link to its lesson.

const LINGER = 250;
const GAP = 6;

export function startGlossary() {
  const note = document.getElementById("meaning");
  const glossary = /** @type {HTMLTemplateElement | null} */ (document.getElementById("glossary"));
  /** @type {HTMLElement | null} */
  let explained = null;
  let leaving = 0;

  function close() {
    explained?.removeAttribute("aria-describedby");
    explained = null;
    if (note) note.hidden = true;
  }

  /** @param {HTMLElement} term */
  function explain(term) {
    const meaning = glossary?.content.querySelector(`[data-meaning="${term.dataset.term}"]`);
    if (!note || !meaning || term === explained) return;
    close();
    explained = term;
    term.setAttribute("aria-describedby", note.id);
    note.replaceChildren(document.importNode(meaning, true));
    // What the term comes to in this run.
    if (term.dataset.here) note.prepend(Object.assign(document.createElement("b"), { textContent: term.dataset.here }));
    note.hidden = false;
    const [box, { width, height }] = [term.getBoundingClientRect(), note.getBoundingClientRect()];
    const fitsBelow = box.bottom + height + 2 * GAP < innerHeight;
    note.style.top = `${fitsBelow ? box.bottom + GAP : box.top - height - GAP}px`;
    note.style.left = `${Math.max(GAP, Math.min(box.left - GAP, innerWidth - width - GAP))}px`;
  }

  /** @param {Event} event */
  function attend({ target, type }) {
    const within = target instanceof Element ? target.closest(".term, #meaning") : null;
    if (within) clearTimeout(leaving);
    if (within instanceof HTMLElement && within !== note) explain(within);
    else if (!within && explained) {
      clearTimeout(leaving);
      // The pointer may be on its way to the link.
      leaving = setTimeout(close, type === "pointerover" ? LINGER : 0);
    }
  }

  for (const type of ["pointerover", "pointerdown", "focusin"]) document.addEventListener(type, attend);
  document.addEventListener("scroll", () => explained !== document.activeElement && close(), { capture: true });
  document.addEventListener("keydown", press, { capture: true });

  /** @param {KeyboardEvent} event */
  function press(event) {
    const term = explained;
    const isLeavingTheLink = event.key === "Tab" && note?.contains(document.activeElement);
    if (term && event.key === "Enter" && event.target === term) {
      event.preventDefault();
      note?.querySelector("a")?.focus();
    } else if (term && (event.key === "Escape" || isLeavingTheLink)) {
      if (note?.contains(document.activeElement)) term.focus();
      if (event.key === "Escape") event.preventDefault();
      close();
    }
  }
}
