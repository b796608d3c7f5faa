// Narrowing the lecturer's list of papers, by a name or an id and by what has happened to a paper.

/** Nobody should have to type an accent to find a student. @param {string} text */
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

export function narrowPapers() {
  const [find, which] = /** @type {HTMLInputElement[]} */ ([...document.querySelectorAll("#find, #which")]);
  if (!find) return;
  const words = folded(find.value).split(/[\s,]+/);
  const rows = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[data-who]")]);
  for (const row of rows) {
    const who = folded(row.dataset.who ?? "");
    row.hidden = !(row.dataset.facts?.includes(which.value) && words.every((word) => who.includes(word)));
  }
  document.getElementById("none-found")?.toggleAttribute(
    "hidden",
    rows.some((row) => !row.hidden),
  );
}
