// The Check buttons of a paper whose problems may each be checked a few times.
import { byId } from "../lib/dialogs.js";
import { once, refusalIn } from "../lib/network.js";

const buttons = () => /** @type {HTMLButtonElement[]} */ ([...document.querySelectorAll("[data-check]")]);

/** @param {import("./paper.js").State} state */
export function showChecks({ checks_left = [], closed }) {
  for (const button of buttons()) {
    const problem = Number(button.dataset.check);
    const left = checks_left[problem - 1] ?? 0;
    button.parentElement?.toggleAttribute("hidden", closed);
    // A disabled button would drop the keyboard's focus.
    button.setAttribute("aria-disabled", String(!left));
    if (button.dataset.left === String(left)) continue;
    button.dataset.left = String(left);
    byId(`checks-${problem}`).textContent = `${left} ${left === 1 ? "check" : "checks"} left.`;
  }
}

/**
 * @param {string} url
 * @param {() => Promise<boolean>} saveAll Whether the server then has all that was typed.
 * @param {(state: import("./paper.js").State) => void} takeIn
 */
export function startChecks(url, saveAll, takeIn) {
  /** @param {HTMLButtonElement} button @returns {Promise<string>} What came of it. */
  async function check(button) {
    if (button.getAttribute("aria-disabled") === "true") return "You can change your answers until the paper closes.";
    if (!(await saveAll())) return "Your answers are not saved yet, so no check was used. Try again.";
    const [problem, before] = [Number(button.dataset.check), button.dataset.left];
    const reply = await once(url, { method: "POST", json: { problem } });
    if (!reply.response.ok) return refusalIn(reply).cause;
    const state = JSON.parse(reply.text);
    takeIn(state);
    if (button.dataset.left === before) return "There is nothing new to mark, so no check was used.";
    return `These answers earn ${state.scores[problem - 1]} of ${button.dataset.worth}.`;
  }

  for (const button of buttons()) {
    const outcome = /** @type {HTMLElement} */ (button.parentElement?.querySelector("[data-outcome]"));
    button.closest(".exercise")?.addEventListener("input", () => outcome.replaceChildren());
    button.addEventListener("click", async () => {
      if (button.hasAttribute("aria-busy")) return;
      button.focus(); // Safari does not, and a cell is not called wrong while it has the focus.
      button.setAttribute("aria-busy", "true");
      outcome.textContent = await check(button);
      button.removeAttribute("aria-busy");
    });
  }
}
