// Present mode. A clicker's "next" goes from the text to the question, to the answer beside the solved figure, and on
// to the next step. Its "previous" retraces that exactly.

import { inAddress, noteInAddress, withFields } from "../lib/address.js";
import { isDialogOpen } from "../lib/dialogs.js";
import { on } from "../lib/events.js";
import { leaveFor } from "../lib/navigation.js";
import { fetchAnswer } from "./answer.js";
import { startColumns } from "./columns.js";
import { isWithheld, showSolution, showUnsolved } from "./figure.js";

/** @type {Record<string, number>} */
const KEYS = { PageDown: 1, ArrowRight: 1, ArrowDown: 1, PageUp: -1, ArrowLeft: -1, ArrowUp: -1 };

const isPresenting = () => document.documentElement.classList.contains("present");

export function startPresentMode() {
  const lesson = /** @type {HTMLElement} */ (document.querySelector(".lesson"));
  const answer = /** @type {HTMLDetailsElement | null} */ (document.getElementById("answer"));
  const beats = ["prose", "question", "answer"].filter((id) => document.getElementById(id)?.textContent?.trim());
  const { currentPage, turnTo } = startColumns();
  // An answer has to arrive before its pages can be counted, and no press may overtake it.
  let presses = Promise.resolve();

  function notePlace() {
    const { beat = "" } = lesson.dataset;
    const [present, page] = [isPresenting() && "1", currentPage() > 0 && `${currentPage() + 1}`];
    noteInAddress({ present, beat: present && beat !== beats[0] && beat, page: present && page });
  }

  /** @param {boolean} wanted */
  function present(wanted, beat = beats[0], page = 0) {
    document.documentElement.classList.toggle("present", wanted);
    for (const link of document.querySelectorAll(".way-on a")) {
      if (link instanceof HTMLAnchorElement) link.href = withFields(link.href, { present: wanted && "1" });
    }
    presses = presses.then(() => show(wanted ? beat : "", page));
  }

  /** @param {string | undefined} beat @param {number} page */
  async function show(beat, page = 0) {
    if (beat === "answer" && isWithheld()) return show("question");
    lesson.dataset.beat = beat ?? "";
    if (answer && beat) answer.open = beat === "answer";
    showSolution(beat === "answer");
    turnTo(0);
    await fetchAnswer();
    turnTo(page);
    notePlace();
  }

  /** @param {number} by */
  async function advance(by) {
    if (turnTo(currentPage() + by)) return notePlace();
    const beat = beats[beats.indexOf(lesson.dataset.beat ?? "") + by];
    // In a poll, the way to the answer is through its results.
    const pollsNext = isWithheld() && document.querySelector(".poll-bar .primary");
    if (beat === "answer" && pollsNext instanceof HTMLElement) return pollsNext.click();
    if (beat) return show(beat, by > 0 ? 0 : Infinity);
    const link = document.querySelector(`.way-on [rel=${by > 0 ? "next" : "prev"}]`);
    if (link instanceof HTMLAnchorElement)
      leaveFor(withFields(link.href, { beat: isPresenting() && by < 0 && "last" }));
  }

  /** @param {number} by @param {Event} event */
  function press(by, event) {
    event.preventDefault();
    presses = presses.then(() => advance(by));
  }

  document.getElementById("present-lesson")?.addEventListener("click", () => {
    showUnsolved();
    present(true);
  });
  document.getElementById("leave-present")?.addEventListener("click", () => present(false));
  document.getElementById("next")?.addEventListener("click", (event) => isPresenting() && press(1, event));
  document.getElementById("previous")?.addEventListener("click", (event) => isPresenting() && press(-1, event));
  answer?.addEventListener("toggle", () => {
    if (isPresenting() && answer.open !== (lesson.dataset.beat === "answer"))
      show(answer.open ? "answer" : beats.at(-2));
  });

  on("asked", () => {
    if (isPresenting()) presses = presses.then(() => show("question"));
    else if (answer) answer.open = false;
  });

  document.addEventListener("keydown", (event) => {
    if (!isPresenting() || isDialogOpen() || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "Escape") return present(false);
    const by = KEYS[event.key];
    // A focused slider keeps its arrows, but never the page keys: the clicker must still work after a demonstration.
    const ownsArrows = event.target instanceof Element && event.target.closest("input, select, #plane");
    if (by && !(ownsArrows && event.key.startsWith("Arrow"))) press(by, event);
  });

  if (inAddress("present") === "1") {
    const beat = beats.find((name) => name === inAddress("beat"));
    if (inAddress("beat") === "last") present(true, beats.at(-1), Infinity);
    else present(true, beat, Math.floor(Number(inAddress("page")) || 1) - 1);
  }
}
