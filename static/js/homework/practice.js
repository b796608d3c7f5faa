// A practice problem. The server marks it, and only the browser remembers it.

import { persist, refusalIn } from "../lib/network.js";
import { showProblem } from "../lib/toast.js";
import { cells, fillIn, showResult, takeTyping, typedAnswers } from "./cells.js";
import { attempts, remember } from "./practice_memory.js";

const PAUSE = 400;
const { pathname, search } = location;
const address = pathname + search;
const kind = /** @type {HTMLElement} */ (document.querySelector(".exercise")).dataset.kind ?? "";
const [verdict, another, toPlayground, showWorking, working] = [
  "verdict",
  "another",
  "to-playground",
  "show-working",
  "working",
].map((id) => /** @type {HTMLElement} */ (document.getElementById(id)));

let timer = 0;
let checking = new AbortController();

async function check() {
  clearTimeout(timer);
  timer = 0;
  checking = new AbortController();
  const [answers, { signal }] = [typedAnswers(), checking];
  const request = { method: "POST", json: { answers }, signal };
  const reply = await persist(`${pathname}/marks${search}`, request).catch(() => null);
  if (!reply || signal.aborted) return;
  if (!reply.response.ok) return showProblem(refusalIn(reply).cause, verdict);
  const result = JSON.parse(reply.text);
  showResult(result, answers);
  const isFinished = Object.keys(answers).length === cells.length;
  const isSolved = result.score === result.out_of;
  if (isSolved) remember({ address, kind, answers, isSolved });
  verdict.textContent = isSolved ? "All right." : isFinished ? `${result.score} of ${result.out_of} marks.` : "";
  verdict.classList.toggle("solved", isSolved);
  another.classList.toggle("primary", isSolved);
  toPlayground.hidden = !isFinished && working.hidden;
  const query = new URLSearchParams([...new URLSearchParams(search), ...Object.entries(answers)]);
  toPlayground.setAttribute("href", `${pathname}/playground?${query}`);
}

for (const cell of cells) {
  cell.addEventListener("input", () => {
    remember({ address, kind, answers: typedAnswers(), isSolved: false });
    checking.abort();
    clearTimeout(timer);
    timer = setTimeout(check, PAUSE);
  });
  cell.addEventListener("blur", () => timer && check());
}

showWorking.addEventListener("click", async () => {
  if (!working.children.length) {
    const reply = await persist(`${pathname}/working${search}`);
    if (!reply.response.ok) return showProblem(refusalIn(reply).cause, showWorking);
    working.innerHTML = reply.text;
  }
  working.hidden = !working.hidden;
  toPlayground.hidden = false;
  showWorking.setAttribute("aria-expanded", String(!working.hidden));
  showWorking.textContent = working.hidden ? "Show the working" : "Hide the working";
});

/** From an earlier visit, or from another tab, whose answers this one would otherwise overwrite. */
function takeInRemembered() {
  const { answers } = attempts().find((attempt) => attempt.address === address) ?? {};
  if (!answers || JSON.stringify(answers) === JSON.stringify(typedAnswers())) return;
  fillIn(Object.fromEntries(cells.map(({ name }) => [name, answers[name] ?? ""])));
  checking.abort();
  check();
}

addEventListener("storage", takeInRemembered);
addEventListener("pageshow", takeInRemembered);
takeInRemembered();
takeTyping();
