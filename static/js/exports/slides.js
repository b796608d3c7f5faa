// The Export dialog's animation: reading the form, showing progress, and cancelling.
import { byId } from "../lib/dialogs.js";
import { save } from "../lib/saving.js";
import { FORMATS } from "./slides_formats.js";
import { paintings } from "./slides_painting.js";

const SAMPLES = 4;

/**
 * @param {HTMLFormElement} form
 * @param {string} name
 */
const field = (form, name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name));

/**
 * Whole numbers, evenly spread, with both ends.
 * @param {number} first
 * @param {number} last
 * @param {number} most
 */
function spread(first, last, most) {
  const gaps = Math.min(last - first, most - 1);
  return Array.from({ length: gaps + 1 }, (_, index) => first + Math.round(((last - first) * index) / gaps));
}

/**
 * @param {HTMLFormElement} form
 * @param {string} format
 * @param {AbortSignal} signal
 * @returns {Promise<string>} Words for what was saved.
 */
async function animate(form, format, signal) {
  const chosen = new FormData(form);
  const [from, to, most, rate] = ["from", "to", "most", "rate"].map((name) => Number(chosen.get(name)));
  if (!chosen.has("part")) throw new Error("Choose at least one panel to show.");
  if (from >= to) throw new Error("The range must end after it begins.");
  const positions = spread(from, to, most);
  const address = new URL(form.action);
  for (const name of ["course", "counter", "part"]) {
    for (const value of chosen.getAll(name)) address.searchParams.append(name, String(value));
  }

  const canvas = document.createElement("canvas");
  const [bar, count] = [byId("animation-progress").querySelector("progress"), byId("animation-count")];
  byId("animation-preview").replaceChildren(canvas);
  bar?.removeAttribute("value");
  count.textContent = "Starting…";
  setBusy(form, true);
  const { height, encoder } = FORMATS[format];
  const isSquare = chosen.getAll("part").join() === "plane";
  [canvas.width, canvas.height] = [isSquare ? height : (height * 16) / 9, height];
  const samples = () => paintings(canvas, address, spread(from, to, SAMPLES), signal);
  const file = await encoder({ canvas, rate, count: positions.length, samples, signal });
  for await (const done of paintings(canvas, address, positions, signal)) {
    await file.add();
    signal.throwIfAborted();
    bar?.setAttribute("value", String(done / positions.length));
    count.textContent = `${done} of ${positions.length}`;
  }
  const [content, name] = [await file.finish(), `halfplane-animation.${format}`];
  signal.throwIfAborted();
  save(content, name);
  return `Made ${name}: ${positions.length} frames, ${Math.max(content.size / 1e6, 0.1).toFixed(1)} MB.`;
}

/**
 * @param {HTMLFormElement} form
 * @param {boolean} isBusy
 */
function setBusy(form, isBusy) {
  form.querySelector("fieldset")?.toggleAttribute("disabled", isBusy);
  byId("animation-progress").hidden = !isBusy;
  if (isBusy) byId("animation-cancel").focus();
}

/** @param {SubmitEvent} event */
async function makeAnimation(event) {
  const { target: form, submitter } = event;
  if (!(form instanceof HTMLFormElement) || form.id !== "animation-form") return;
  event.preventDefault();
  const [outcome, job] = [byId("animation-outcome"), new AbortController()];
  const { signal } = job;
  Object.assign(outcome, { className: "hint", textContent: "" });
  byId("animation-cancel").addEventListener("click", () => job.abort(), { signal });
  form.closest("dialog")?.addEventListener("close", () => job.abort(), { signal });
  signal.addEventListener("abort", () => {
    setBusy(form, false);
    submitter?.focus();
  });
  try {
    outcome.textContent = await animate(form, submitter?.dataset.format ?? "gif", signal);
  } catch (error) {
    if (!signal.aborted) Object.assign(outcome, { className: "problem", textContent: Object(error).message });
  }
  // This also lets go of the encoder and of any request.
  job.abort();
}

/** @param {HTMLElement} holder */
export function startSlides(holder) {
  holder.addEventListener("submit", makeAnimation);
  holder.addEventListener("change", ({ target }) => {
    if (!(target instanceof HTMLSelectElement) || target.name !== "counter" || !target.form) return;
    const { first = "", last = "" } = target.selectedOptions[0].dataset;
    Object.assign(field(target.form, "from"), { min: first, max: last, value: first });
    Object.assign(field(target.form, "to"), { min: first, max: last, value: last });
  });
}
