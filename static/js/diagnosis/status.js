// When the diagnosis in the status line is due, and how long it holds. It is asked for apart from the frames, so Play
// never waits for it.
import { withFields } from "../lib/address.js";
import { byId } from "../lib/dialogs.js";
import { on } from "../lib/events.js";
import { at } from "../lib/exchanges.js";
import { refresh } from "../lib/htmx.js";
import { poll } from "../lib/polling.js";
import { currentRun, send } from "../run/session.js";
import { setPlaying } from "../run/transport.js";

const STILL_FOR = 300;
// During Play it is asked for seldom: after this long, and once the run is this many times as old.
const PLAYING_INTERVAL = 2000;
const PLAYING_GROWTH = 1.5;
const LONGEST_RETRY = 15_000;
const LOOK_INTERVAL = 1000;

/** @typedef {{course: string, epoch: number, status: string}} Position A course lasts from one edit to the next. */

const isPlaying = () => document.body.classList.contains("playing");

/** @returns {Position} */
function position() {
  const { epoch, status = "" } = byId("status").dataset;
  return { course: byId("diagnosis").dataset.course ?? "", epoch: Number(epoch), status };
}

/** @param {Position} now @param {Position} then */
const follows = (now, then) => now.course === then.course && now.epoch >= then.epoch;

class Diagnosis {
  box = byId("diagnosis");
  /** Where the run stood at the last frame, at the last request, and for what the box holds. */
  last = position();
  asked = this.last;
  shown = this.last;
  isAnswered = false;
  calmSince = 0;
  failures = 0;

  isDue() {
    const [now, { box, asked, isAnswered }] = [position(), this];
    const pause = Math.max(Math.min(STILL_FOR * 3 ** this.failures, LONGEST_RETRY), isPlaying() ? PLAYING_INTERVAL : 0);
    if (performance.now() - this.calmSince < pause || (!now.epoch && now.status === "running")) return false;
    const hasMoved = now.epoch !== asked.epoch || now.status !== asked.status;
    if (isAnswered && !(isPlaying() ? now.epoch >= PLAYING_GROWTH * asked.epoch : hasMoved)) return false;
    // A button is not replaced while it is being aimed at.
    if (document.hidden || (isPlaying() && box.matches(":hover"))) return false;
    // This makes the browser lay the page out, so it is asked last.
    return Boolean(box.parentElement?.offsetParent) && getComputedStyle(box).display !== "none";
  }

  /** @param {boolean} isOk */
  noteReply(isOk) {
    [this.isAnswered, this.failures] = [isOk, isOk ? 0 : this.failures + 1];
    if (isPlaying() || !isOk) this.calmSince = performance.now();
    return isOk;
  }

  /** The status line outlasts its buttons, so it takes the focus from one that is about to go. */
  releaseFocus() {
    if (this.box.contains(document.activeElement)) byId("status").focus({ preventScroll: true });
  }

  /** @param {Node[]} nodes */
  fill(...nodes) {
    this.releaseFocus();
    this.box.replaceChildren(...nodes);
  }

  /** @param {string} html */
  admits(html) {
    if (!html && this.box.querySelector(".done")) return false;
    this.fill();
    this.shown = this.asked;
    // The server may have been ahead of the page, by an edit from somewhere else.
    return html.includes(`data-course="${this.asked.course}"`);
  }

  sayWhen() {
    const epoch = Number(this.box.querySelector("[data-diagnosed]")?.getAttribute("data-diagnosed"));
    this.box.querySelector(".when")?.toggleAttribute("hidden", epoch === position().epoch);
  }

  /** @param {Element} asking */
  onFrame(asking) {
    const now = position();
    if (!follows(now, this.last)) {
      asking.dispatchEvent(new Event("htmx:abort"));
      this.isAnswered = false;
    }
    if (!isPlaying() || !follows(now, this.last)) this.calmSince = performance.now();
    this.last = now;
    const isOutdated = now.epoch !== this.shown.epoch && this.box.querySelector(".done");
    if (isOutdated || !follows(now, this.shown)) this.fill();
    this.sayWhen();
  }

  /** @param {HTMLButtonElement} button */
  async applyCure(button) {
    const note = this.box.querySelector("template")?.content;
    setPlaying(false);
    this.releaseFocus();
    button.disabled = true;
    const isDone = await send(JSON.parse(button.dataset.cure ?? ""), { source: button });
    button.disabled = false;
    if (!isDone || !note) return;
    this.fill(note);
    this.shown = position();
  }
}

export function startDiagnosis() {
  const [asking, diagnosis] = [byId("diagnosis-asking"), new Diagnosis()];
  at(asking, "before:request", ({ request }) => {
    // During Play in a busy room, an earlier epoch's diagnosis will do. The room can share that one.
    if (!isPlaying()) request.action += "?paused=true";
    return diagnosis.isDue() && Object.assign(diagnosis, { asked: position(), isAnswered: false });
  });
  at(asking, "before:response", ({ response }) => diagnosis.noteReply(response.raw.ok));
  at(asking, "before:swap", ({ text }) => diagnosis.admits(text));
  at(asking, "after:swap", () => {
    diagnosis.sayWhen();
    for (const link of diagnosis.box.querySelectorAll("a[data-needs-run]"))
      link.setAttribute("href", withFields(link.getAttribute("href") ?? "", { run: currentRun() }));
  });
  on("frame", () => diagnosis.onFrame(asking));
  poll(() => {
    if (diagnosis.isDue()) refresh(asking);
    return LOOK_INTERVAL;
  });
  diagnosis.box.addEventListener("click", ({ target }) => {
    const button = target instanceof Element ? target.closest("button") : null;
    if (button?.id === "cure") diagnosis.applyCure(button);
    // On a narrow screen the working has to be brought into the sheet as well.
    const tab = document.querySelector('#sheet-tabs [data-tab="detail"][aria-pressed="false"]');
    if (button?.id === "see-layers" && tab instanceof HTMLElement) tab.click();
  });
}
