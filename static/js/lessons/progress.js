// Which steps this browser has solved, shown on every link to a step.
import { inBrowser } from "../lib/storage.js";

const solved = () => new Set((inBrowser.get("solved") ?? "").split(" ").filter(Boolean));

/** @param {string} address */
export function markSolved(address) {
  if (solved().has(address)) return;
  inBrowser.set("solved", [...solved(), address].join(" "));
  showProgress();
}

/**
 * The first unsolved step after the latest solved one. An optional lesson waits for last, unless the student is in it.
 * @param {HTMLAnchorElement[]} links @param {string | undefined} latestAddress
 */
function whatIsNext(links, latestAddress) {
  const latest = links.findIndex((link) => link.dataset.address === latestAddress);
  const open = [...links.slice(latest + 1), ...links].filter((link) => !link.classList.contains("done"));
  return open.find((link) => link.closest("[data-optional]")?.contains(links[latest] ?? null) ?? true) ?? open[0];
}

function showProgress() {
  const done = solved();
  const links = [.../** @type {NodeListOf<HTMLAnchorElement>} */ (document.querySelectorAll("a[data-address]"))];
  for (const link of links) {
    const isDone = done.has(link.dataset.address ?? "");
    link.classList.toggle("done", isDone);
    link.ariaLabel = `Step ${link.textContent}: ${link.title}${isDone ? " (solved)" : ""}`;
  }
  const [carryOn, tally, forget] = ["carry-on", "tally", "forget"].map((id) => document.getElementById(id));
  if (!(carryOn instanceof HTMLAnchorElement) || !tally || !forget) return;
  const finished = links.filter((link) => link.classList.contains("done"));
  const next = whatIsNext(links, [...done].at(-1));
  for (const card of document.querySelectorAll("[data-lesson]")) {
    card.classList.toggle("is-next", card.contains(next ?? null));
    card.classList.toggle("is-done", !card.querySelector("a[data-address]:not(.done)"));
  }
  tally.hidden = forget.hidden = !finished.length;
  tally.textContent = `${finished.length} of ${links.length} steps solved.`;
  carryOn.href = (next ?? links[0] ?? carryOn).href;
  carryOn.textContent = finished.length && next ? `Continue: ${next.title}` : (carryOn.dataset.atFirst ?? "");
}

export function startProgress() {
  document.getElementById("forget")?.addEventListener("click", () => {
    if (!confirm("Forget which steps you have solved, and open each afresh? Your copies stay in My work.")) return;
    inBrowser.set("solved", "");
    for (const name of inBrowser.namesFrom("step.")) inBrowser.remove(name);
    showProgress();
  });
  // This also fires when Back brings the page out of the browser's cache.
  addEventListener("pageshow", showProgress);
  showProgress();
}
