// Setting homework: adding and removing problems, and the draft that the tab keeps.
import { byId } from "../lib/dialogs.js";
import { exchangeOf } from "../lib/exchanges.js";
import { refresh } from "../lib/htmx.js";
import { leaveFor } from "../lib/navigation.js";
import { inTab } from "../lib/storage.js";
import { startCard, takeOfferedCard } from "./cards.js";
import { startRoster } from "./roster.js";
import { startDueFields } from "./times.js";

const USUAL = { problems: [{ kind: "perceptron" }, { kind: "backprop" }] };
const [form, problems] = ["design", "problems"].map(byId);
const adder = /** @type {HTMLSelectElement} */ (byId("add-problem"));

/** @type {(part: Element) => HTMLInputElement[]} A problem's fields, or those of the form that are in no problem. */
const fieldsOf = (part) =>
  /** @type {HTMLInputElement[]} */ ([...part.querySelectorAll(part === form ? "[name]:not(li *)" : "[name]")]);
/** @param {Element} part */
const valuesOf = (part) => Object.fromEntries(fieldsOf(part).map(({ name, value }) => [name, value]));

/** @param {Element} part @param {Record<string, string>} values */
function fill(part, values) {
  for (const field of fieldsOf(part)) {
    const value = values[field.name] ?? field.value;
    // Homework that a program set may have a number that the form does not offer.
    if (field instanceof HTMLSelectElement && ![...field.options].some((option) => option.value === value))
      field.add(new Option(value, value));
    field.value = value;
  }
}

/** @param {Record<string, string>} options */
function addProblem(options) {
  problems.append(
    /** @type {HTMLTemplateElement} */ (byId(`options-${options.card ?? options.kind}`)).content.cloneNode(true),
  );
  const card = /** @type {Element} */ (problems.lastElementChild);
  const worth = /** @type {HTMLTemplateElement} */ (byId("worth-field")).content.cloneNode(true);
  ([...card.querySelectorAll(".fields")].at(-1) ?? card).append(worth);
  fill(card, options);
  startCard(card);
  adder.value = "";
  adder.disabled = problems.children.length >= Number(form.dataset.most);
}

adder.addEventListener("input", () => adder.value && addProblem({ card: adder.value }));
problems.addEventListener("click", ({ target }) => {
  if (!(target instanceof Element && target.matches("[data-remove]"))) return;
  target.closest("li")?.remove();
  adder.disabled = false;
  adder.focus();
  form.dispatchEvent(new Event("input"));
});
form.addEventListener("input", () => {
  byId("refusal").hidden = true;
  inTab.set("homework", { ...valuesOf(form), problems: [...problems.children].map(valuesOf) });
});
form.addEventListener("htmx:after:request", (event) => {
  const { sourceElement, response, text } = exchangeOf(event);
  if (sourceElement !== form || response.status >= 400) return;
  form.inert = true; // A second press would set it twice.
  inTab.remove("homework");
  leaveFor(JSON.parse(text).url, "replace");
});

const offered = takeOfferedCard();
const draft = inTab.get("homework") ?? (offered ? { problems: [] } : USUAL);
fill(form, { ...draft, ...draft.conventions });
[...draft.problems, ...(offered ? [offered] : [])].forEach(addProblem);
startDueFields();
startRoster(draft.same_list);
if (offered) form.dispatchEvent(new Event("input"));
refresh(byId("sampling"));
