// A dropped, chosen or pasted table. The browser keeps the file and sends it again with each change of choices,
// so the server stores nothing until the data is used.
import { ask, byId, dialogNamed, wordsOf } from "./files_requests.js";
import { root } from "./identity.js";
import { send } from "./session.js";
import { setPlaying } from "./transport.js";

const MOST_MEGABYTES = 25;
const OF_THE_LABEL = ["task", "classes", "positive"];
const OF_THE_COLUMNS = ["label", "features", ...OF_THE_LABEL];
/** The choices that lose their meaning when another changes. @type {Record<string, string[]>} */
const DEPENDENTS = {
  sheet: ["header", "skip", ...OF_THE_COLUMNS],
  ...Object.fromEntries(["header", "skip", "separator", "encoding"].map((name) => [name, OF_THE_COLUMNS])),
  label: ["features", ...OF_THE_LABEL],
  task: ["classes", "positive"],
};

const dialog = dialogNamed("table");
const [opener, cover, source, busy, problem] = [
  "your-data",
  "drop-cover",
  "table-source",
  "table-busy",
  "table-problem",
].map(byId);
const form = /** @type {HTMLFormElement} */ (byId("table-preview"));
const chooser = /** @type {HTMLInputElement} */ (byId("table-file"));
const cells = /** @type {HTMLTextAreaElement} */ (byId("table-cells"));
document.body.append(cover);

let content = new Blob();
/** Only what the user has said. The rest stays a guess, with its notes. */
let choices = new URLSearchParams();
/** As last previewed. @type {object | null} */
let points = null;
/** @type {boolean | null} */
let wantsScaling = null;
let latest = new AbortController();

/**
 * One request at a time: a newer one replaces the one before.
 * @param {string} words
 * @param {(signal: AbortSignal) => Promise<void>} work
 */
async function attempt(words, work) {
  latest.abort();
  latest = new AbortController();
  const { signal } = latest;
  busy.textContent = words;
  busy.hidden = false;
  problem.hidden = true;
  try {
    await work(signal);
  } catch (error) {
    if (signal.aborted) return;
    problem.textContent = wordsOf(error);
    problem.hidden = false;
  }
  if (!signal.aborted) busy.hidden = true;
}

function askForAFile() {
  latest.abort();
  setPlaying(false);
  byId("table-title").textContent = "Your data";
  source.hidden = false;
  form.hidden = busy.hidden = problem.hidden = true;
  form.replaceChildren();
  if (!dialog.open) dialog.showModal();
}

/**
 * @param {Blob} file
 * @param {string} name
 */
function open(file, name) {
  askForAFile();
  [choices, wantsScaling] = [new URLSearchParams(), null];
  return attempt(`Reading ${name}…`, async (signal) => {
    if (file.size > MOST_MEGABYTES * 2 ** 20)
      throw new Error(`${name} is larger than the limit of ${MOST_MEGABYTES} MB.`);
    // A copy, so that what is used is what was previewed, even if the file is saved again meanwhile.
    const bytes = await file.arrayBuffer().catch(() => {
      throw new Error(`${name} could not be read. If it is a folder, drop a file from it.`);
    });
    signal.throwIfAborted();
    content = new Blob([bytes]);
    if (await isRunDocument(content)) return openRun(signal);
    await preview(signal);
    byId("table-title").textContent = name;
    byId("table-use").focus();
  });
}

/** @param {Blob} file */
async function isRunDocument(file) {
  if (!/^\s*\{/.test(await file.slice(0, 200).text())) return false;
  try {
    const fields = JSON.parse(await file.text());
    return "format" in fields && !("x" in fields || "data" in fields);
  } catch {
    return false;
  }
}

/** @param {AbortSignal} signal */
async function openRun(signal) {
  const { id } = await (await ask(`${root}/files/open`, { method: "POST", body: content, signal })).json();
  dialog.close();
  location.assign(`${root}/runs/${id}${location.search}`);
}

/**
 * @param {AbortSignal} signal
 * @param {boolean} ticked A tick that is refused leaves the boxes as they are, so that it can be put right.
 */
async function preview(signal, ticked = false) {
  points = null;
  const reply = await ask(`${root}/files/preview?${choices}`, { method: "POST", body: content, signal });
  const { html, data } = await reply.json();
  const fresh = document.createRange().createContextualFragment(html);
  points = data;
  const outcome = fresh.getElementById("table-outcome");
  if (ticked && outcome?.hasAttribute("data-refused")) {
    byId("table-notes").replaceChildren();
    return byId("table-outcome").replaceWith(outcome);
  }
  const focused = document.activeElement?.id ?? "";
  const scrolled = [...form.querySelectorAll(".scrolls, .sheet")].map((box) => [box.scrollLeft, box.scrollTop]);
  if (form.querySelector("details[open]")) fresh.querySelector("details")?.setAttribute("open", "");
  form.replaceChildren(fresh);
  [form.hidden, source.hidden] = [false, true];
  for (const [index, box] of form.querySelectorAll(".scrolls, .sheet").entries()) {
    box.scrollTo(scrolled[index]?.[0] ?? 0, scrolled[index]?.[1] ?? 0);
  }
  const scale = form.elements.namedItem("scale");
  if (scale instanceof HTMLInputElement) scale.checked = wantsScaling ?? scale.checked;
  document.getElementById(focused)?.focus({ preventScroll: true });
}

form.addEventListener("change", ({ target }) => {
  const { name, type, checked } = /** @type {HTMLInputElement} */ (target);
  if (name === "scale") {
    wantsScaling = checked;
    return;
  }
  // An empty value would mean "guess", and a lone comma is a list of nothing.
  const value = new FormData(form).getAll(name).join(",");
  choices.set(name, type === "checkbox" ? value || "," : value);
  for (const dependent of DEPENDENTS[name] ?? []) choices.delete(dependent);
  attempt("Reading it again…", (signal) => preview(signal, type === "checkbox"));
});

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (!busy.hidden || !points) return;
  const scale = new FormData(form).has("scale") ? "standard" : "none";
  attempt("Loading the points…", async () => {
    const data = { ...points, scale };
    if (!(await send({ do: "configure", changes: { data } }))) throw new Error(byId("problem").textContent ?? "");
    dialog.close();
  });
});

form.addEventListener("click", ({ target }) => {
  if (target === document.getElementById("table-again")) {
    askForAFile();
    byId("table-choose").focus();
  } else if (target === document.getElementById("table-untick")) {
    const boxes = /** @type {NodeListOf<HTMLInputElement>} */ (form.querySelectorAll('[name="features"]'));
    for (const box of boxes) box.checked = false;
    boxes[0]?.dispatchEvent(new Event("change", { bubbles: true }));
  }
});
dialog.addEventListener("close", () => {
  if (dialog.open) return;
  latest.abort();
  [content, points] = [new Blob(), null];
});
opener.addEventListener("click", askForAFile);
byId("table-choose").addEventListener("click", () => chooser.click());
byId("table-read").addEventListener("click", () => open(new Blob([cells.value]), "Pasted cells"));
chooser.addEventListener("change", () => {
  const file = chooser.files?.[0];
  if (file) open(file, file.name);
  chooser.value = "";
});

/** A link that hides the data also takes no new data. */
const isOffered = () => opener.getClientRects().length > 0;

document.addEventListener("paste", (event) => {
  const { target, clipboardData } = event;
  const isTyping = target instanceof Element && target.matches("input, textarea") && (target !== cells || cells.value);
  if (!clipboardData || isTyping || !isOffered()) return;
  // A spreadsheet offers a picture of the cells too, so text comes first.
  const [text, file] = [clipboardData.getData("text/plain"), clipboardData.files[0]];
  if (/[\n\r]/.test(text.trim())) open(new Blob([text]), "Pasted cells");
  else if (file) open(file, file.name);
});

/** @param {DragEvent} event */
const carriesFiles = (event) => isOffered() && event.dataTransfer?.types.includes("Files");

document.addEventListener("dragover", (event) => {
  if (!carriesFiles(event)) return;
  event.preventDefault();
  cover.hidden = false;
});
document.addEventListener("dragleave", ({ relatedTarget }) => {
  if (!relatedTarget) cover.hidden = true;
});
document.addEventListener("drop", (event) => {
  const file = event.dataTransfer?.files[0];
  cover.hidden = true;
  if (!file || !carriesFiles(event)) return;
  event.preventDefault();
  open(file, file.name);
});
