// Setting homework. The sample follows the form, and the tab keeps a draft of it.
import { root } from "../lib/identity.js";
import { leaveFor } from "../lib/navigation.js";
import { ask, persist, refusalIn, wordsOf } from "../lib/network.js";
import { inAscii } from "../lib/numerals.js";
import { inTab } from "../lib/storage.js";

/** @typedef {Record<string, any>} Fields */

const PAUSE = 300;
const USUAL = [{ kind: "perceptron" }, { kind: "backprop" }];
const form = /** @type {HTMLFormElement} */ (document.getElementById("design"));
const adder = /** @type {HTMLSelectElement} */ (document.getElementById("add-problem"));
const submit = /** @type {HTMLButtonElement} */ (form.querySelector(".submit button"));
const [problems, sample, refusal] = ["problems", "sample", "refusal"].map(
  (id) => /** @type {HTMLElement} */ (document.getElementById(id)),
);

let timer = 0;
let sampling = new AbortController();

/** @param {string} text What is not a number stays text, for the server to explain. */
const numberOr = (text) => (text.trim() && Number.isFinite(Number(text)) ? Number(text) : text);

/** @param {Fields} options */
function addProblem(options) {
  const template = /** @type {HTMLTemplateElement} */ (document.getElementById(`options-${options.kind}`));
  problems.append(template.content.cloneNode(true));
  for (const select of problems.lastElementChild?.querySelectorAll("select") ?? [])
    select.value = options[select.dataset.option ?? ""] ?? select.value;
}

function design() {
  const { title, names, feedback, seed, ...conventions } = Object.fromEntries(new FormData(form));
  const chosen = [...problems.querySelectorAll("li")].map((item) => {
    const selects = [...item.querySelectorAll("select")].filter((select) => select.value);
    const options = selects.map((select) => [select.dataset.option, numberOr(select.value)]);
    return { kind: item.dataset.kind, ...Object.fromEntries(options) };
  });
  return { title, names, feedback, seed: numberOr(inAscii(String(seed))), conventions, problems: chosen };
}

/** @param {Fields} draft */
function restore({ problems: chosen, conventions, ...rest }) {
  for (const [name, value] of Object.entries({ ...rest, ...conventions })) {
    const field = /** @type {HTMLInputElement} */ (form.elements.namedItem(name));
    field.value = value;
  }
  chosen.forEach(addProblem);
}

/** @param {string} words Perhaps beginning with a field, such as problems[0].updates. */
function explain(words) {
  refusal.textContent = words.replace(/^problems\[(\d+)\]\S*/, (_, index) => `Problem ${Number(index) + 1}:`);
  refusal.hidden = !words;
  sample.classList.toggle("stale", Boolean(words));
}

async function showSample() {
  if (!problems.children.length) return explain("Add at least one problem.");
  sampling = new AbortController();
  const request = { method: "POST", json: design(), signal: sampling.signal };
  const reply = await persist(`${root}/homework/sample`, request).catch(() => null);
  if (!reply) return;
  if (reply.response.ok) sample.innerHTML = reply.text;
  const { field, cause } = refusalIn(reply);
  explain(reply.response.ok ? "" : `${field.replace(/^(?!problems)./, (first) => first.toUpperCase())}: ${cause}`);
}

function changed() {
  inTab.set("homework", design());
  adder.disabled = problems.children.length >= Number(form.dataset.most);
  sampling.abort();
  clearTimeout(timer);
  timer = setTimeout(showSample, PAUSE);
}

adder.addEventListener("change", () => {
  addProblem({ kind: adder.value });
  adder.value = "";
  changed();
});
problems.addEventListener("click", ({ target }) => {
  if (!(target instanceof Element && target.matches("[data-remove]"))) return;
  target.closest("li")?.remove();
  changed();
});
form.addEventListener("input", changed);
// Enter in the title must not set the homework.
form.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target instanceof HTMLInputElement) event.preventDefault();
});
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  clearTimeout(timer);
  sampling.abort();
  if (!problems.children.length) return showSample();
  submit.disabled = true;
  try {
    const { url } = JSON.parse(await ask(`${root}/homework`, { method: "POST", json: design() }));
    inTab.remove("homework");
    await leaveFor(url, "replace");
  } catch (error) {
    explain(wordsOf(error));
    submit.disabled = false;
  }
});

restore(inTab.get("homework") ?? { problems: USUAL });
showSample();
