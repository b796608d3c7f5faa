// Any element with `data-command` sends it: a button when pressed, a field with its value when changed.
import { on } from "../lib/events.js";
import { send } from "./session.js";

const FIELDS = "input[data-command], select[data-command]";

/** That of the control which holds it, or an empty one. @param {Element} element */
export const commandOf = (element) =>
  JSON.parse(element.closest("[data-command]")?.getAttribute("data-command") ?? "{}");

/** @param {HTMLInputElement | HTMLSelectElement} field */
function entered(field) {
  if (field instanceof HTMLSelectElement) return { value: JSON.parse(field.value) };
  return field.type === "checkbox" ? { value: field.checked } : { text: field.value };
}

/** Fields with an unfinished edit, which a redraw must leave alone. @type {WeakSet<EventTarget>} */
const typing = new WeakSet();

// A morph changes attributes, not what a control shows. This puts every control back to the run's value.
function showTheRunsValues() {
  for (const field of document.querySelectorAll(FIELDS)) {
    if (field instanceof HTMLSelectElement) {
      const marked = [...field.options].findIndex((option) => option.defaultSelected);
      const chosen = Math.max(0, marked);
      if (field.selectedIndex !== chosen) field.selectedIndex = chosen;
    } else if (field instanceof HTMLInputElement && field.type === "checkbox") {
      field.checked = field.defaultChecked;
    } else if (field instanceof HTMLInputElement && field.value !== field.defaultValue) {
      const isBeingMended = field.ariaInvalid === "true" && field === document.activeElement;
      if (!typing.has(field) && !isBeingMended) field.value = field.defaultValue;
    }
  }
}

export function startControls() {
  document.addEventListener("click", ({ target }) => {
    const source = target instanceof Element ? target.closest("[data-command]") : null;
    if (source && !source.matches(FIELDS)) send(commandOf(source), { source });
  });

  document.addEventListener("change", ({ target }) => {
    if ((target instanceof HTMLInputElement || target instanceof HTMLSelectElement) && target.matches(FIELDS)) {
      typing.delete(target);
      send({ ...commandOf(target), ...entered(target) }, { source: target });
    }
  });

  // Buttons drawn in SVG get no keys from the browser.
  document.addEventListener("keydown", (event) => {
    if (
      event.target instanceof SVGElement &&
      event.target.matches("[data-command]") &&
      ["Enter", " "].includes(event.key)
    ) {
      event.preventDefault();
      send(commandOf(event.target), { source: event.target });
    }
  });

  document.addEventListener("input", ({ target }) => target && typing.add(target));
  document.addEventListener("focusout", ({ target }) => target && typing.delete(target));
  on("frame", ({ settled }) => settled && showTheRunsValues());
}
