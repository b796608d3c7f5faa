// The problems' cards in the homework form, where one field's choices depend on another.
import { noteInAddress } from "../lib/address.js";
import { byId } from "../lib/dialogs.js";

/** @type {(card: Element, name: string) => HTMLSelectElement} */
const field = (card, name) => /** @type {HTMLSelectElement} */ (card.querySelector(`[name="${name}"]`));

/** If lines are added or moved, the right choice stays the one with the same words. @param {Element} card */
function listChoices(card) {
  const right = field(card, "answer");
  const lines = field(card, "choices")
    .value.split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
  const [place, words] = [Number(right.value), right.selectedOptions[0]?.dataset.words];
  const isReworded = words === undefined || lines.length === right.length - 1;
  const kept = lines.indexOf(words ?? "") + 1 || (isReworded ? place : 0);
  right.length = 1;
  for (const [index, line] of lines.entries()) {
    const option = new Option(`${index + 1}. ${line}`, String(index + 1), false, index + 1 === kept);
    option.dataset.words = line;
    right.add(option);
  }
}

/** @param {Element} card With its draft filled in. */
export function startCard(card) {
  if (field(card, "choices")) {
    listChoices(card);
    field(card, "choices").addEventListener("input", () => listChoices(card));
  }
  const steps = field(card, "setup") && field(card, "steps");
  if (!steps) return;
  const chosen = steps.value;
  const counts = Array.from(
    { length: Number(field(card, "most_steps").value || chosen) },
    (_, index) => `${index + 1}`,
  );
  steps.replaceChildren(...(chosen ? counts.map((count) => new Option(count, count)) : [new Option("As before", "")]));
  steps.value = chosen;
}

/** The card that “Set this as a problem” brought. It is taken once, so that a reload does not add it again. */
export function takeOfferedCard() {
  const { offered } = byId("problems").dataset;
  noteInAddress({ run: false, forward: false, step: false });
  return offered ? JSON.parse(offered) : null;
}
