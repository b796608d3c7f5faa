// A step's answer is fetched when it is first unfolded. If that fails, it can be asked for again.
import { ask, wordsOf } from "../lib/network.js";

const answer = /** @type {HTMLDetailsElement | null} */ (document.getElementById("answer"));
const [text, problem] = ["answer-text", "answer-problem"].map((id) => document.getElementById(id));
/** @type {Promise<void> | null} */
let arrival = null;

/** Settles once an unfolded answer shows its text, or why it cannot. */
export async function fetchAnswer() {
  if (!answer?.open || !text || !problem) return;
  if (arrival) return arrival;
  [text.hidden, problem.hidden] = [false, true];
  arrival = ask(answer.dataset.source ?? "").then(
    (html) => {
      text.innerHTML = html;
    },
    (error) => {
      arrival = null;
      problem.querySelector("span")?.replaceChildren(wordsOf(error));
      [text.hidden, problem.hidden] = [true, false];
    },
  );
  await arrival;
  // It opens below the question, which on a small screen is out of sight. A presentation turns pages instead.
  if (!answer.closest(".present")) answer.scrollIntoView({ block: "nearest" });
}

answer?.addEventListener("toggle", fetchAnswer);
problem?.querySelector("button")?.addEventListener("click", fetchAnswer);
fetchAnswer();
