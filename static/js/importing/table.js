// A dropped, chosen or pasted table. The browser keeps the file and sends it again with each change of choices, unless
// it is large. Then the server keeps it too, for as long as the dialog is open, and the page only names it.
import { byId } from "../lib/dialogs.js";
import { at } from "../lib/exchanges.js";
import { refresh } from "../lib/htmx.js";
import { randomToken, root } from "../lib/identity.js";
import { once } from "../lib/network.js";
import { carryOnIn } from "../run/session.js";
import { withChoice } from "./choices.js";

const MOST_MEGABYTES = { table: 25, run: 160 };
const GONE = 410;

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

/**
 * A copy, so that what is used is what was previewed, even if the file is saved again meanwhile.
 * @param {Blob} file
 * @returns {Promise<{content: Blob, isRun: boolean} | {fault: string}>}
 */
async function read(file) {
  const isJson = /^\s*\{/.test(await file.slice(0, 200).text().catch(String));
  const isRun = isJson && (file.size > MOST_MEGABYTES.run * 2 ** 20 || (await isARun(file)));
  const most = isRun ? MOST_MEGABYTES.run : MOST_MEGABYTES.table;
  if (file.size > most * 2 ** 20) return { fault: `is larger than the limit of ${most} MB.` };
  const bytes = await file.arrayBuffer().catch(() => null);
  return bytes
    ? { content: new Blob([bytes]), isRun }
    : { fault: "could not be read. If it is a folder, drop a file from it." };
}

export class Table {
  form = /** @type {HTMLFormElement} */ (byId("table-preview"));
  /** @type {{name: string, content?: Blob, choices: [string, string][], id?: string, isKept?: boolean, isInUse?: boolean}} */
  file = { name: "", choices: [] };
  /** “Use this data” was pressed before the preview showed the latest choices. */
  isWanted = false;

  /** @param {import("./dialog.js").DataDialog} dialog */
  constructor(dialog) {
    this.dialog = dialog;
    const [form, runForm] = [this.form, byId("table-run")];
    for (const holder of [form, runForm]) {
      at(holder, "before:request", ({ request, sourceElement }) => {
        const { choices, content, id = "", isKept = false } = this.file;
        request.action += `?${new URLSearchParams(choices)}`;
        request.body = isKept ? null : content;
        Object.assign(request.headers, { "X-Upload": id, "X-Kept": String(isKept) });
        this.file.isInUse = sourceElement.id === "table-upload";
        this.isWanted = false;
      });
    }
    at(form, "after:request", ({ response }) => {
      this.file.isInUse = false;
      if (response.headers.has("X-Kept")) this.file.isKept = true;
    });
    at(form, "before:response", ({ response, sourceElement }) => {
      if (response.status !== GONE) return true;
      this.file.isKept = false;
      setTimeout(refresh, 0, sourceElement);
      return false;
    });
    at(runForm, "after:request", ({ response, text }) => {
      if (!response.raw.ok) return;
      dialog.element.close();
      location.assign(`${root}/runs/${JSON.parse(text).id}${location.search}`);
    });
    at(form, "after:swap", () => this.show());
    // On the document, since the form may have been emptied meanwhile.
    at(document, "after:request", async ({ sourceElement, response, text }) => {
      if (sourceElement.id !== "table-upload" || !response.raw.ok) return;
      this.file.isKept = false;
      await carryOnIn(JSON.parse(text).id);
      dialog.element.close();
    });
    form.addEventListener("change", ({ target }) => this.choose(/** @type {HTMLInputElement} */ (target)));
    form.addEventListener("click", ({ target }) => {
      if (target instanceof HTMLButtonElement && target.name) this.choose(target);
      if (target !== document.getElementById("table-again")) return;
      this.askForAFile();
      byId("table-choose").focus();
    });
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      const [isOutdated, isBusy] = [Boolean(form.querySelector("[data-outdated]")), !dialog.busy.hidden];
      if (!isBusy && isOutdated) refresh(form);
      else if (!isBusy) this.use();
      this.isWanted = isOutdated;
    });
    dialog.element.addEventListener("close", () => dialog.element.open || this.forget());
    addEventListener("pagehide", () => this.takeBack());
  }

  /** Have the server delete its copy. A page that is shown again still has its own. */
  takeBack() {
    const { id = "", isKept, isInUse } = this.file;
    // One that is being loaded is still needed, and the server lets go of it afterwards.
    if (!isKept || isInUse) return;
    once(`${root}/importing/preview`, { method: "DELETE", headers: { "X-Upload": id }, keepalive: true });
    this.file.isKept = false;
  }

  forget() {
    this.takeBack();
    this.file = { name: "", choices: [] };
  }

  askForAFile() {
    this.dialog.cancel();
    this.dialog.show("source");
    this.form.replaceChildren();
    this.forget();
  }

  /** @param {Blob} blob */
  async open(blob, name = blob instanceof File ? blob.name : "Pasted cells") {
    this.askForAFile();
    const file = Object.assign(this.file, { name, id: randomToken() });
    this.dialog.waitWith(`Reading ${name}…`);
    const found = await read(blob);
    if (file !== this.file) return;
    if ("fault" in found) return this.dialog.refuse(`${name} ${found.fault}`);
    file.content = found.content;
    this.ask(found.isRun ? byId("table-run") : this.form, `Reading ${name}…`);
  }

  /** @param {HTMLElement} form @param {string} words */
  ask(form, words) {
    form.dataset.busy = words;
    refresh(form);
  }

  /** @param {HTMLInputElement | HTMLButtonElement} control */
  choose(control) {
    this.file.choices = withChoice(this.file.choices, control);
    this.form.querySelector("#table-outcome")?.setAttribute("data-outdated", "");
    this.ask(this.form, "Reading it again…");
  }

  show() {
    // A morph keeps the focus and the scrolling, but also what each control was last set to.
    this.form.reset();
    this.form.querySelector("[data-in-doubt]")?.setAttribute("open", "");
    if (this.isWanted) this.use();
    if (!this.form.hidden) return;
    this.dialog.show("preview", this.file.name);
    byId("table-use").focus();
  }

  use() {
    const upload = document.getElementById("table-upload");
    if (!this.dialog.loadFrom(this.form) && upload) refresh(upload);
  }
}
