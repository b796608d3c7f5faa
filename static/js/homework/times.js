// Due times. The server keeps moments, and each browser shows and takes them in its own zone.
import { at } from "../lib/exchanges.js";

const inOwnZone = new Intl.DateTimeFormat("en-GB", {
  weekday: "short",
  day: "numeric",
  month: "short",
  year: "numeric",
  hour: "2-digit",
  minute: "2-digit",
  timeZoneName: "short",
});

export function showTimes() {
  for (const time of document.querySelectorAll("time")) time.textContent = inOwnZone.format(new Date(time.dateTime));
  for (const zone of document.querySelectorAll("[data-zone]"))
    zone.textContent = inOwnZone.resolvedOptions().timeZone.replaceAll("_", " ");
}

/** Put the present due time into a form's fields. @param {Element} form */
export function fillInDue(form) {
  const fields = form.querySelector("[data-due]");
  if (!fields) return;
  const moment = new Date(fields.getAttribute("data-due") ?? "");
  const local = new Date(moment.getTime() - 60_000 * moment.getTimezoneOffset()).toISOString();
  const [date, time] = fields.querySelectorAll("input");
  [date.value, time.value] = [local.slice(0, 10), local.slice(11, 16)];
}

/** A date that is half typed has no value, and must not pass for no due time. @param {Element} fields */
function dueIn(fields) {
  const [date, time] = fields.querySelectorAll("input");
  if (!date.value && !date.validity.badInput) return "";
  return new Date(`${date.value}T${time.value}`).toJSON() ?? "incomplete";
}

/** A form with due fields sends `due`. The offset is the one on that day, which summer time may have changed. */
export function startDueFields() {
  showTimes();
  at(document, "config:request", ({ sourceElement, request }) => {
    const fields = sourceElement.matches("form") && sourceElement.querySelector(".due-fields");
    if (fields) /** @type {FormData} */ (request.body).set("due", dueIn(fields));
  });
}
