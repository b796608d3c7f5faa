// Which steps this browser has solved, shown on every link to a step.
import { inBrowser } from "../lib/storage.js";

const solved = () => new Set((inBrowser.get("solved") ?? "").split(" ").filter(Boolean));

/** @param {string} address */
export function markSolved(address) {
  if (solved().has(address)) return;
  inBrowser.set("solved", [...solved(), address].join(" "));
  showProgress();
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
  const latest = links.findIndex((link) => link.dataset.address === [...done].at(-1));
  const next = [...links.slice(latest + 1), ...links].find((link) => !finished.includes(link));
  tally.hidden = forget.hidden = !finished.length;
  tally.textContent = `${finished.length} of ${links.length} steps solved.`;
  carryOn.href = (next ?? links[0] ?? carryOn).href;
  carryOn.textContent = finished.length && next ? `Carry on: ${next.title}` : (carryOn.dataset.atFirst ?? "");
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
