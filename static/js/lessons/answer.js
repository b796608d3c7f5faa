// A step's answer, which its template fetches when it is first unfolded.
import { on } from "../lib/events.js";
import { exchangeOf } from "../lib/exchanges.js";
import { refresh } from "../lib/htmx.js";
import { isLeading } from "../lib/seat.js";
import { ownsRun, whenIdle } from "../run/session.js";
import { isWithheld } from "./figure.js";

/** Settles once an unfolded answer shows its text, or why it cannot. */
export async function fetchAnswer() {
  const asker = document.querySelector("#answer[open] [hx-get]");
  if (!asker) return;
  await new Promise((resolve) => {
    document.addEventListener("htmx:finally:request", (event) => {
      if (exchangeOf(event).target?.id === "answer-text") resolve(null);
    });
    refresh(asker);
  });
}

/** Before an audience, it is the lecturer who chooses when the answer is shown. */
const hasAudience = () =>
  isLeading() || isWithheld() || Boolean(document.querySelector(".present, .following, .withheld"));

/** It opens when the student solves the step, and closes when they start the step again. */
export function startAnswer() {
  const answer = document.getElementById("answer");
  if (!(answer instanceof HTMLDetailsElement)) return;
  let [hasOpenedItself, hasActed, mayScroll] = [false, false, true];

  on("command", () => {
    hasActed = true;
  });
  on("frame", () => {
    if (hasOpenedItself || hasAudience() || !ownsRun()) return;
    if (!document.querySelector('.verdict[data-state="solved"][data-earned]')) return;
    // On a phone a task's answer is below the figure, which must stay still under the finger.
    mayScroll = hasActed && getComputedStyle(answer).order === "0";
    answer.open = hasOpenedItself = true;
  });
  answer.querySelector("summary")?.addEventListener("click", () => {
    mayScroll = true;
  });
  document.getElementById("restart")?.addEventListener("click", async () => {
    if (answer.closest(".present")) return;
    answer.open = false;
    await whenIdle();
    hasOpenedItself = false;
  });

  // It opens below the question, which on a small screen is out of sight. A presentation turns pages instead.
  for (const name of ["htmx:after:settle", "htmx:after:request"])
    answer.addEventListener(name, () => {
      if (mayScroll && !answer.closest(".present")) answer.scrollIntoView({ block: "nearest" });
    });
}
