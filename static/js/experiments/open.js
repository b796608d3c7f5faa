// From an experiment to the playground: a real run is made at its start, and trains to the epoch that was shown.
import { root } from "../lib/identity.js";
import { leaveFor } from "../lib/navigation.js";
import { persist, refusalIn } from "../lib/network.js";
import { showProblem } from "../lib/toast.js";

const notice = /** @type {HTMLElement} */ (document.getElementById("opening"));
const SECONDS_A_REQUEST = 1;

/**
 * @param {string} url
 * @param {object} body
 */
async function post(url, body) {
  const reply = await persist(url, { method: "POST", json: body });
  if (!reply.response.ok) throw new Error(refusalIn(reply).cause);
  return JSON.parse(reply.text);
}

/**
 * @param {string} url
 * @param {HTMLElement} button
 */
export async function openInPlayground(url, button) {
  if (!notice.hidden) return;
  const { open, epochs = "" } = button.dataset;
  notice.textContent = "Replaying it in a run of your own…";
  notice.hidden = false;
  try {
    const { id } = await post(url, { index: Number(open) });
    for (const epoch of epochs.split(" ").map(Number)) {
      for (let isThere = false; !isThere; ) {
        const state = await post(`${root}/api/v1/runs/${id}/seek`, { epoch, seconds: SECONDS_A_REQUEST });
        notice.textContent = `Replaying it in a run of your own: epoch ${state.epoch.toLocaleString("en")}…`;
        isThere = state.status !== "out_of_time";
      }
    }
    await leaveFor(`${root}/runs/${id}`);
  } catch (error) {
    showProblem(/** @type {Error} */ (error).message, button);
  } finally {
    notice.hidden = true;
  }
}
