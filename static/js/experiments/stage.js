// An experiment's results. Long work is pulled a slice at a time, so pausing is only a matter of not asking again.
import { byId } from "../lib/dialogs.js";
import { at } from "../lib/exchanges.js";
import { refresh } from "../lib/htmx.js";

// Going back means training again from the start, which is hidden unless it takes this long.
const QUIET_SEEK_MILLISECONDS = 600;

/** @param {string} html A slice, which begins with its checkpoint. */
function reachedIn(html) {
  const [, checkpoint = "", position, last, done] =
    /value="(.*?)" data-position="(\d+)" data-last="(\d+)"( data-done)?/.exec(html) ?? [];
  return { checkpoint, position: Number(position), last: Number(last), done: Boolean(done) };
}

export class Stage {
  form = byId("slice");
  slider = /** @type {HTMLInputElement | null} */ (document.getElementById("position"));
  shown = { checkpoint: "", position: 0, last: 0, done: false };
  /** What is being worked towards: a position, or with no `until` the end. @type {{until?: number} | null} */
  wish = null;
  /** The wish that the request under way is for. A reply to an older one is dropped. */
  asked = this.wish;
  paintedAt = 0;

  constructor() {
    at(this.form, "before:request", ({ request }) => {
      this.asked = this.wish;
      request.action += location.search;
      if (this.wish?.until !== undefined) Object(request.body).set("until", this.wish.until);
      return Boolean(this.wish);
    });
    at(this.form, "before:response", () => this.asked === this.wish);
    at(this.form, "after:request", ({ response }) => void (response.raw.ok || this.stop("refused")));
    at(this.form, "before:swap", ({ text }, { tasks }) => this.take(reachedIn(text), tasks));
    // A hidden tab gets no animation frames, and so asks for no more work.
    at(this.form, "finally:request", () => this.wish && requestAnimationFrame(() => refresh(this.form)));
  }

  get isPlaying() {
    return this.wish !== null && this.wish.until === undefined;
  }

  /**
   * @param {Stage["shown"]} reached
   * @param {unknown[]} swaps The checkpoint's, and then those of the figure.
   */
  take(reached, swaps) {
    const hasArrived = reached.done || reached.position === this.wish?.until;
    if (!hasArrived && !this.isPlaying && performance.now() - this.paintedAt < QUIET_SEEK_MILLISECONDS) swaps.splice(1);
    if (swaps.length > 1) [this.shown, this.paintedAt] = [reached, performance.now()];
    if (hasArrived) this.stop();
    if (this.slider)
      Object.assign(this.slider, { max: this.shown.last, value: this.wish?.until ?? this.shown.position });
  }

  /** @param {number} [until] */
  goTo(until) {
    if (!this.wish) this.paintedAt = performance.now();
    this.wish = { until: until && Math.max(0, Math.min(until, this.shown.last)) };
    byId("checkpoint").setAttribute("value", this.shown.checkpoint);
    this.announce("working");
    refresh(this.form);
  }

  /** @param {number} steps */
  move(steps) {
    this.goTo((this.wish?.until ?? this.shown.position) + steps);
  }

  playOrPause() {
    if (this.isPlaying) return this.stop();
    if (this.shown.done) this.shown = { ...this.shown, checkpoint: "", done: false };
    this.goTo();
  }

  stop(state = this.shown.done ? "done" : "paused") {
    this.wish = null;
    this.announce(state);
  }

  /** @param {string} state */
  announce(state) {
    byId("stage").dataset.state = state;
    byId("stage").classList.toggle("playing", this.isPlaying);
    document.querySelector("#play span")?.replaceChildren(this.isPlaying ? "Pause" : "Play");
  }
}
