// Present mode. A clicker's "next" goes from the text to the question, to the answer, and on to the next step.
import { leaveFor } from "./navigation.js";

const page = document.documentElement;
const lesson = /** @type {HTMLElement} */ (document.querySelector(".lesson"));
const answer = /** @type {HTMLDetailsElement | null} */ (document.getElementById("answer"));
const beats = ["prose", "question", "answer"].filter((id) => document.getElementById(id)?.textContent?.trim());
/** @type {Record<string, number>} */
const KEYS = { PageDown: 1, ArrowRight: 1, ArrowDown: 1, PageUp: -1, ArrowLeft: -1, ArrowUp: -1 };

const isPresenting = () => page.classList.contains("present");

/** It lives in the address, so that it carries from step to step and a link can ask for it. @param {boolean} wanted */
function present(wanted) {
  page.classList.toggle("present", wanted);
  /** @type {(address: string) => string} */
  const marked = (address) => {
    const url = new URL(address);
    if (wanted) url.searchParams.set("present", "1");
    else url.searchParams.delete("present");
    return url.href;
  };
  history.replaceState(null, "", marked(location.href));
  for (const link of document.querySelectorAll(".way-on a")) {
    if (link instanceof HTMLAnchorElement) link.href = marked(link.href);
  }
  if (wanted) show(beats[0]);
}

/** @param {string | undefined} beat */
function show(beat) {
  lesson.dataset.beat = beat ?? "";
  if (answer) answer.open = beat === "answer";
}

/** @param {number} by */
function advance(by) {
  const beat = beats[beats.indexOf(lesson.dataset.beat ?? "") + by];
  if (beat) show(beat);
  else leaveFor(document.getElementById(by > 0 ? "next" : "previous")?.getAttribute("href") ?? location.href);
}

document.getElementById("present-lesson")?.addEventListener("click", () => present(true));
document.getElementById("leave-present")?.addEventListener("click", () => present(false));
for (const [id, by] of Object.entries({ next: 1, previous: -1 })) {
  document.getElementById(id)?.addEventListener("click", (event) => {
    if (!isPresenting()) return;
    event.preventDefault();
    advance(by);
  });
}
answer?.addEventListener("toggle", () => {
  if (isPresenting() && answer.open !== (lesson.dataset.beat === "answer")) show(answer.open ? "answer" : beats.at(-2));
});

document.addEventListener("keydown", (event) => {
  if (!isPresenting() || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Escape") return present(false);
  const by = KEYS[event.key];
  // A focused slider keeps its arrows, but never the page keys: the clicker must still work after a demonstration.
  const ownsArrows = event.target instanceof Element && event.target.closest("input, select, #plane");
  if (!by || (ownsArrows && event.key.startsWith("Arrow"))) return;
  event.preventDefault();
  advance(by);
});

if (new URLSearchParams(location.search).get("present") === "1") present(true);
