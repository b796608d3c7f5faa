// A dropped, chosen or pasted table. The browser keeps the file and sends it again with each change of choices,
// so the server stores nothing until the data is used.
import { byId } from "../lib/dialogs.js";
import { randomToken, root } from "../lib/identity.js";
import { ask } from "../lib/network.js";
import { carryOnIn, currentRun } from "../run/session.js";
import { attempt, cancel, dialog, load, Refused, show } from "./dialog.js";
import { showFormula } from "./formula.js";
import { showPoints } from "./points.js";

const MOST_MEGABYTES = { table: 25, run: 160 };
const OF_THE_LABEL = ["task", "classes", "positive", "target_scale"];
const OF_THE_COLUMNS = ["label", "tick", "untick", "only_ticked", ...OF_THE_LABEL];
/** The choices that lose their meaning when another changes. @type {Record<string, string[]>} */
const DEPENDENTS = {
  sheet: ["header", "skip", "picture", "held_out", ...OF_THE_COLUMNS],
  examples: ["sheet", "picture", ...OF_THE_COLUMNS],
  ...Object.fromEntries(["header", "skip", "separator"].map((name) => [name, OF_THE_COLUMNS])),
  ...Object.fromEntries(["task", "na", "case"].map((name) => [name, ["classes", "positive"]])),
  encoding: ["label", ...OF_THE_LABEL],
  label: OF_THE_LABEL,
  only_ticked: ["tick", "untick"],
};

const [opener, cover] = ["your-data", "drop-cover"].map(byId);
const form = /** @type {HTMLFormElement} */ (byId("table-preview"));
const chooser = /** @type {HTMLInputElement} */ (byId("table-file"));
const cells = /** @type {HTMLTextAreaElement} */ (byId("table-cells"));
document.body.append(cover);

let content = new Blob();
/** Only what the user has said. The rest stays a guess, with its notes. */
let choices = new URLSearchParams();
/** Settles once the preview shows the latest choices, with a small table's points. */
let previewed = Promise.resolve(false);
/** @type {object | null} */
let points = null;

function askForAFile() {
  cancel();
  show("source");
  form.replaceChildren();
}

/**
 * @param {Blob} file
 * @param {string} name
 */
function open(file, name) {
  askForAFile();
  choices = new URLSearchParams();
  previewed = attempt(`Reading ${name}…`, async (signal) => {
    /** @param {number} megabytes */
    const refusePast = (megabytes) => {
      if (file.size > megabytes * 2 ** 20) throw new Refused(`${name} is larger than the limit of ${megabytes} MB.`);
    };
    const isJson = /^\s*\{/.test(await file.slice(0, 200).text().catch(String));
    refusePast(isJson ? MOST_MEGABYTES.run : MOST_MEGABYTES.table);
    // A copy, so that what is used is what was previewed, even if the file is saved again meanwhile.
    const bytes = await file.arrayBuffer().catch(() => {
      throw new Refused(`${name} could not be read. If it is a folder, drop a file from it.`);
    });
    signal.throwIfAborted();
    content = new Blob([bytes]);
    if (isJson && (await isARun(content))) return openRun(signal);
    refusePast(MOST_MEGABYTES.table);
    await preview(signal);
    show("preview", name);
    byId("table-use").focus();
  });
}

/** @param {string} text */
const openCells = (text) => open(new Blob([text]), "Pasted cells");

/** A run document, or a set-up that holds more than points. @param {Blob} file */
async function isARun(file) {
  try {
    const fields = JSON.parse(await file.text());
    const { data, model, training } = fields.setup ?? fields;
    if ("format" in fields) return !("x" in fields || "data" in fields);
    return Boolean(data && (model || training || data.name || data.formula || data.image));
  } catch {
    return false;
  }
}

/** @param {AbortSignal} signal */
async function openRun(signal) {
  const { id } = JSON.parse(await ask(`${root}/files/open`, { method: "POST", body: content, signal }));
  dialog.close();
  location.assign(`${root}/runs/${id}${location.search}`);
}

/** @param {AbortSignal} signal */
async function preview(signal) {
  points = null;
  const reply = JSON.parse(await ask(`${root}/files/preview?${choices}`, { method: "POST", body: content, signal }));
  const fresh = document.createRange().createContextualFragment(reply.html);
  points = reply.data;
  const focused = document.activeElement?.id ?? "";
  const scrolled = [...form.querySelectorAll(".scrolls, .sheet")].map((box) => [box.scrollLeft, box.scrollTop]);
  if (form.querySelector("details[open]")) fresh.querySelector("details")?.setAttribute("open", "");
  form.replaceChildren(fresh);
  for (const [index, box] of form.querySelectorAll(".scrolls, .sheet").entries()) {
    box.scrollTo(scrolled[index]?.[0] ?? 0, scrolled[index]?.[1] ?? 0);
  }
  document.getElementById(focused)?.focus({ preventScroll: true });
}

/**
 * @param {string} name
 * @param {string[]} values
 */
function choose(name, ...values) {
  for (const stale of [name, ...(DEPENDENTS[name] ?? [])]) choices.delete(stale);
  for (const value of values) choices.append(name, value);
  previewed = attempt("Reading it again…", preview);
}

form.addEventListener("change", ({ target }) => {
  const { name, value, checked } = /** @type {HTMLInputElement} */ (target);
  if (name === "scale" || name === "target_scale") return choose(name, String(checked));
  if (name === "tick") {
    /** @param {string} list */
    const others = (list) => choices.getAll(list).filter((column) => column !== value);
    const [joined, left] = checked ? ["tick", "untick"] : ["untick", "tick"];
    const staying = others(left);
    choices.delete(left);
    for (const column of staying) choices.append(left, column);
    return choose(joined, ...others(joined), value);
  }
  // An empty value would mean "guess", and a lone comma is a list of nothing.
  const chosen = new FormData(form).getAll(name).filter(Boolean).join(",");
  choose(name, name === "classes" ? chosen || "," : chosen);
});

form.addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLButtonElement)) return;
  if (target.name) choose(target.name, target.value);
  if (target.id === "table-again") {
    askForAFile();
    byId("table-choose").focus();
  }
});

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  await previewed;
  if (!dialog.open || !byId("table-busy").hidden || form.querySelector("[data-refused]")) return;
  const visit = randomToken();
  attempt("Loading the points…", async () => {
    if (points) return load({ do: "configure", changes: { data: points } });
    const reply = await ask(`${root}/files/use/${currentRun()}/${visit}?${choices}`, { method: "POST", body: content });
    await carryOnIn(JSON.parse(reply).id);
    dialog.close();
  });
});

dialog.addEventListener("close", () => {
  if (!dialog.open) [content, points] = [new Blob(), null];
});
dialog.addEventListener("halfplane:cells", (event) => openCells(/** @type {CustomEvent} */ (event).detail));
opener.addEventListener("click", askForAFile);
for (const [way, showIt] of Object.entries({ source: askForAFile, points: showPoints, formula: showFormula })) {
  dialog.querySelector(`#table-ways [value=${way}]`)?.addEventListener("change", showIt);
}
byId("table-choose").addEventListener("click", () => chooser.click());
byId("table-read").addEventListener("click", () => openCells(cells.value));
chooser.addEventListener("change", () => {
  const file = chooser.files?.[0];
  if (file) open(file, file.name);
  chooser.value = "";
});

/** A link that hides the data also takes no new data. */
const isOffered = () => opener.getClientRects().length > 0;

document.addEventListener("paste", (event) => {
  const { target, clipboardData } = event;
  const isTyping = target instanceof Element && target.matches("input[type=text], input[type=number], textarea");
  if (!clipboardData || (isTyping && target !== cells) || !isOffered()) return;
  // A spreadsheet offers a picture of the cells too, so text comes first.
  const [text, file] = [clipboardData.getData("text/plain"), clipboardData.files[0]];
  if (/[\n\r]/.test(text.trim())) {
    // A table takes the place of the last one, and stays in the box to be corrected.
    event.preventDefault();
    if (target === cells) cells.value = text;
    openCells(text);
  } else if (file) open(file, file.name);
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
