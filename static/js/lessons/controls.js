// A lesson step's own sliders and buttons.
import { on } from "../lib/events.js";
import { randomToken } from "../lib/identity.js";
import { commandOf } from "../run/controls.js";
import { send } from "../run/session.js";
import { setPlaying } from "../run/transport.js";

const SLIDERS = "[data-slider], [data-dial]";

/** @param {Event} click */
function prepareFor({ target }) {
  if (!(target instanceof Element)) return;
  const command = commandOf(target);
  if (!(command.button || command.restart || command.solve)) return;
  setPlaying(false);
  document.body.classList.add("working");
}

export function startLessonControls() {
  /** A drag of a slider is one edit, and ends when it is let go. */
  let gesture = randomToken();
  document.addEventListener("input", ({ target }) => {
    if (!(target instanceof HTMLInputElement) || !target.matches(SLIDERS)) return;
    const { slider } = target.dataset;
    const move = slider ? { slider, value: target.valueAsNumber } : { answer: target.value };
    send({ do: "lesson", ...move }, { source: target, gesture: `${gesture}${target.id}` });
  });
  document.addEventListener("change", () => {
    gesture = randomToken();
  });
  document.addEventListener("click", prepareFor, { capture: true });
  on("frame", ({ settled }) => {
    if (!settled) return;
    document.body.classList.remove("working");
    for (const slider of document.querySelectorAll(SLIDERS)) {
      if (slider instanceof HTMLInputElement && !slider.matches(":active")) slider.value = slider.defaultValue;
    }
  });
}
