// On a narrow screen the plane stays in view, and the other panels take turns in a sheet beside it.

/** @param {HTMLElement} workbench */
export function startSheet(workbench) {
  const tabs = [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("#sheet-tabs button"))];

  /** @param {HTMLElement | undefined} chosen */
  function show(chosen) {
    workbench.dataset.tab = chosen?.dataset.tab ?? "";
    for (const tab of tabs) {
      tab.setAttribute("aria-pressed", String(tab === chosen));
      const panel = workbench.querySelector(`section[data-part="${tab.dataset.tab}"]`);
      panel?.classList.toggle("in-sheet", tab === chosen);
    }
  }

  /** @param {string} part */
  const tabOf = (part) => tabs.find((tab) => tab.dataset.tab === part);

  for (const tab of tabs) tab.addEventListener("click", () => show(tab));
  show(tabOf(workbench.dataset.model === "unit" ? "detail" : "diagram") ?? tabs.at(-1));

  // An edge that is pressed has its chain rule worked out in another panel.
  document.getElementById("diagram")?.addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.matches(".hit") && tabOf("detail")) show(tabOf("detail"));
  });

  const more = document.getElementById("more-transport");
  more?.addEventListener("click", () => {
    more.setAttribute("aria-expanded", String(more.closest(".transport")?.classList.toggle("unfolded")));
  });
}
