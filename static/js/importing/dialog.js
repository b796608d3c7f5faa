// The “Your data” dialog: which of its ways in is shown, and what it says of the request that it has under way.
import { byId, dialogNamed } from "../lib/dialogs.js";
import { at } from "../lib/exchanges.js";
import { refresh } from "../lib/htmx.js";
import { lastProblem } from "../lib/toast.js";
import { send } from "../run/session.js";
import { setPlaying } from "../run/transport.js";

export class DataDialog {
  element = dialogNamed("table");
  busy = byId("table-busy");
  problem = byId("table-problem");
  retry = byId("table-retry");
  /** @type {import("../lib/exchanges.js").Exchange | undefined} */
  latest;

  constructor() {
    at(this.element, "before:request", (exchange) => {
      this.latest = exchange;
      this.waitWith(exchange.sourceElement.dataset.busy ?? "");
    });
    at(this.element, "finally:request", (exchange) => void (exchange === this.latest && this.waitWith(null)));
    this.retry.addEventListener("click", () => this.latest && refresh(this.latest.sourceElement));
    this.element.addEventListener("close", () => this.element.open || this.cancel());
  }

  /** @param {string} way "source", "preview", "points" or "formula". */
  show(way, title = "Your data") {
    setPlaying(false);
    byId("table-title").textContent = title;
    for (const name of ["source", "preview", "points", "formula"]) byId(`table-${name}`).hidden = name !== way;
    for (const radio of byId("table-ways").querySelectorAll("input")) radio.checked = radio.value === way;
    byId("table-ways").hidden = way === "preview";
    if (!this.element.open) this.element.showModal();
  }

  /** @param {string | null} words Null when the wait is over. */
  waitWith(words) {
    Object.assign(this.busy, { textContent: words, hidden: words === null });
    if (words !== null) [this.problem.hidden, this.retry.hidden] = [true, false];
  }

  cancel() {
    // A file that is being loaded may have changed the run already, so its reply is still wanted.
    if (this.latest?.sourceElement.id !== "table-upload") this.latest?.request.abort();
    this.latest = undefined;
    this.busy.hidden = this.problem.hidden = true;
  }

  /** A failure that trying again would not mend. @param {string | null} words */
  refuse(words) {
    this.busy.hidden = this.retry.hidden = true;
    Object.assign(this.problem, { textContent: words, hidden: false });
  }

  /**
   * Give the run its new points, and close. A refusal is shown in the dialog, where it can be put right.
   * @param {import("../run/session.js").Command} command
   */
  async load(command) {
    this.cancel();
    this.waitWith("Loading the points…");
    if (await send(command)) {
      this.element.close();
      return true;
    }
    this.refuse(lastProblem());
    byId("problem").hidden = true;
    return false;
  }

  /** Load the points that came with a preview, if any did. @param {Element} holder */
  loadFrom(holder) {
    const data = holder.querySelector("[data-loads]")?.getAttribute("data-loads");
    if (data) this.load({ do: "configure", changes: { data: JSON.parse(data) } });
    return Boolean(data);
  }
}
