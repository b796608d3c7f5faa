// Starts the outbox on this page, and says what became of changes that other pages left in it.
// The document hears `halfplane:delivered`, with the change and the response.
import { announce } from "./events.js";
import { randomToken, root } from "./identity.js";
import { persist, refusalIn } from "./network.js";
import { drive, isAllKept, open, waiting } from "./outbox.js";
import { showProblem } from "./toast.js";

/** @param {Response} response To a command. */
export function sayIfOvertaken({ headers }) {
  if (headers.has("X-Overtaken"))
    showProblem("The run had been changed in another tab or device, so this went into a copy. Both are under My work.");
}

/**
 * It links to no paper: whoever is at this computer now may be someone else.
 * @param {import("./outbox.js").Change} change
 * @param {import("./network.js").Reply} reply
 */
function report({ json, isMinor }, reply) {
  if (isMinor) return;
  if (json.answers && reply.response.status === 409)
    return showProblem(`An answer that was typed here earlier arrived too late. ${refusalIn(reply).cause}`);
  if (!reply.response.ok) return showProblem(`An earlier change was not saved. ${refusalIn(reply).cause}`);
  if (!json.answers) return sayIfOvertaken(reply.response);
  const { set_aside } = JSON.parse(reply.text);
  if (Object.entries(json.answers).some(([cell, text]) => set_aside[cell]?.includes(text)))
    showProblem(
      "Homework that was typed here earlier differs from what is on the paper now. Open the paper to choose.",
    );
}

/** What the notice of lost contact says about them. */
function describeWaiting() {
  const count = waiting().filter((change) => !change.isMinor).length;
  const changes = count === 1 ? "1 change is" : `${count} changes are`;
  const words = isAllKept() ? `${changes} safe in this browser.` : `${changes} waiting: keep this page open.`;
  /** @type {HTMLElement} */ (document.getElementById("waiting-changes")).textContent = count ? words : "";
}

export function startDelivery() {
  open({
    newName: randomToken,
    send: ({ method, path, json }) => persist(root + path, { method, json }),
    onDelivery(change, reply, isAwaited) {
      announce("delivered", { change, response: reply.response });
      if (!isAwaited) report(change, reply);
    },
    onChange: describeWaiting,
  });
  // By then every script has had its chance to hold some back.
  document.addEventListener("DOMContentLoaded", drive);
  addEventListener("beforeunload", (event) => isAllKept() || event.preventDefault());
}
