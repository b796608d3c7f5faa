// A paper that can only be read.
import { hold, post, release, waiting } from "../lib/outbox.js";
import { showTimes } from "./times.js";

const { answers, keySeen } = /** @type {HTMLElement} */ (document.querySelector("[data-answers]")).dataset;

/** A tab that the browser has restored or loaded ahead has shown nobody anything yet. */
function reportKeySeen() {
  if (document.hidden) document.addEventListener("visibilitychange", reportKeySeen, { once: true });
  else if (keySeen) post({ method: "PUT", path: keySeen, json: {}, topic: keySeen, isMinor: true });
}

showTimes();
// These were typed before the solutions were shown, so they go first. The page was drawn without them.
const leftovers = waiting().filter(({ path }) => path === answers);
if (leftovers.length) Promise.all(leftovers.map((change) => release(hold(change)))).then(() => location.reload());
reportKeySeen();
