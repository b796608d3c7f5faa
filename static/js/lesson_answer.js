// A step's answer is fetched when it is first unfolded. If that fails, it can be asked for again.
import { ask, wordsOf } from "./network.js";

const answer = /** @type {HTMLDetailsElement | null} */ (document.getElementById("answer"));
const [text, problem] = ["answer-text", "answer-problem"].map((id) => document.getElementById(id));
let isAskedFor = false;

async function fetchAnswer() {
  if (isAskedFor || !answer?.open || !text || !problem) return;
  isAskedFor = true;
  [text.hidden, problem.hidden] = [false, true];
  try {
    text.innerHTML = await ask(answer.dataset.source ?? "");
  } catch (error) {
    isAskedFor = false;
    problem.querySelector("span")?.replaceChildren(wordsOf(error));
    [text.hidden, problem.hidden] = [true, false];
  }
  // It opens below the question, which on a small screen is out of sight.
  answer.scrollIntoView({ block: "nearest" });
}

answer?.addEventListener("toggle", fetchAnswer);
problem?.querySelector("button")?.addEventListener("click", fetchAnswer);
fetchAnswer();
