// The notice that says how many requests are ahead of this page's, while the server is busy with a room's work.
import { keepOnTop } from "./contact.js";
import { announce, on } from "./events.js";

/** Each waiting request's count of those ahead: at first, and now. @type {Map<unknown, {first: number, now: number}>} */
const places = new Map();

/**
 * @param {unknown} request Anything that stands for it.
 * @param {number | null} ahead Null when its wait is over.
 */
export function notePlace(request, ahead) {
  if (ahead === null && !places.delete(request)) return;
  if (ahead !== null) {
    const { first, now } = places.get(request) ?? { first: ahead, now: ahead };
    // Others leave the queue for a moment to hear their own places, so a count may be higher than the one before.
    places.set(request, { first, now: Math.min(now, ahead) });
  }
  announce("queue");
}

export function startQueueNotice() {
  const notice = /** @type {HTMLElement} */ (document.getElementById("queue"));
  const raise = keepOnTop(notice);
  on("queue", () => {
    const [{ first, now } = { first: 0, now: 0 }] = places.values();
    notice.hidden = !places.size;
    notice.querySelector("data")?.replaceChildren(String(now));
    notice.querySelector("span")?.toggleAttribute("hidden", !now);
    notice.querySelector("progress")?.setAttribute("value", String(1 - now / (first + 1)));
    raise();
  });
}
