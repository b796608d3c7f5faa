// A step's answer, which its template fetches when it is first unfolded.
import { exchangeOf } from "../lib/exchanges.js";
import { refresh } from "../lib/htmx.js";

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

/** It opens below the question, which on a small screen is out of sight. A presentation turns pages instead. */
export function startAnswer() {
  const answer = document.getElementById("answer");
  for (const name of ["htmx:after:settle", "htmx:after:request"])
    answer?.addEventListener(name, () => answer.closest(".present") || answer.scrollIntoView({ block: "nearest" }));
}
