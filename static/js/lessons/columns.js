// In Present mode, text that overflows runs on in columns, of which one is seen at a time.
import { on } from "../lib/events.js";

export function startColumns() {
  const pages = /** @type {HTMLElement} */ (document.getElementById("pages"));
  const counter = /** @type {HTMLElement} */ (document.getElementById("page-count"));
  let page = 0;

  const stride = () => pages.clientWidth + (Number.parseFloat(getComputedStyle(pages).columnGap) || 0);
  const pageCount = () =>
    getComputedStyle(pages).columnWidth === "auto" ? 1 : Math.ceil(pages.scrollWidth / stride());

  /** @param {number} wanted Counted from 0. @returns {boolean} Whether there is such a page. If not, the nearest shows. */
  function turnTo(wanted) {
    const count = pageCount();
    page = Math.max(0, Math.min(wanted, count - 1));
    pages.scrollLeft = page * stride();
    counter.textContent = count > 1 ? `Page ${page + 1} of ${count}` : "";
    return page === wanted;
  }

  new ResizeObserver(() => turnTo(page)).observe(pages);
  document.fonts.addEventListener("loadingdone", () => turnTo(page));
  on("frame", () => turnTo(page));
  // Tab can reach a link on another page.
  pages.addEventListener("keyup", ({ key, target }) => {
    if (key !== "Tab" || !(target instanceof Element)) return;
    const left = target.getBoundingClientRect().left - pages.getBoundingClientRect().left + pages.scrollLeft;
    turnTo(Math.floor(left / stride()));
  });
  return { currentPage: () => page, turnTo };
}
