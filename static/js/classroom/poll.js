// The poll on a lesson's page. The server draws it, and this asks again whenever the round or its phase has changed.
// A vote goes through the outbox, so it outlives a lost connection and a reload.

import { markSolved } from "../lessons/progress.js";
import { byId } from "../lib/dialogs.js";
import { announce, on } from "../lib/events.js";
import { at, exchangeOf } from "../lib/exchanges.js";
import { htmx } from "../lib/htmx.js";
import { root } from "../lib/identity.js";
import { refusalIn } from "../lib/network.js";
import * as outbox from "../lib/outbox.js";
import { showProblem } from "../lib/toast.js";
import { drawn } from "../run/opening.js";
import { currentRun, ownsRun, whenIdle } from "../run/session.js";
import { setPlaying } from "../run/transport.js";
import { closeDialogs } from "./banner.js";

/**
 * @typedef {import("../lib/seat.js").Seat} Seat
 * @typedef {import("./api.js").ClassPoll} ClassPoll
 */

/** @param {Seat | null} seat @returns {ClassPoll | null} The poll, if it is about this page's step. */
export const pollHere = (seat) => (seat?.poll && seat.poll.lesson === drawn().step ? seat.poll : null);

/** @param {Seat | null} seat */
export const canAsk = (seat) => document.getElementById("question") !== null && !pollHere(seat);

const ballot = () => /** @type {HTMLFormElement | null} */ (document.getElementById("ballot"));

/** @param {HTMLFormElement} form @param {boolean} isSending @param {string} [cause] Why the last try was refused. */
function showSending(form, isSending, cause = "") {
  form.toggleAttribute("data-sending", isSending);
  Object.assign(form.querySelector("fieldset") ?? {}, { disabled: isSending });
  Object.assign(form.querySelector(".problem") ?? {}, { textContent: cause, hidden: !cause });
}

/**
 * @param {() => void} onAnswered
 * @returns {(seat: Seat | null) => void} Shows the poll that a seat has, or takes it away.
 */
export function startPoll(onAnswered) {
  const panel = byId("poll");
  const results = /** @type {HTMLDialogElement} */ (byId("poll-results"));
  /** @type {Seat | null} */
  let seat = null;
  let shown = "";

  const topic = () => `vote ${seat?.code} ${pollHere(seat)?.id}`;
  const fetchPanel = () => htmx.ajax("GET", `${root}/classes/${seat?.code}/poll`, { source: panel, target: panel });

  /** A vote that an earlier page left in the outbox is still this student's answer. */
  function showWaitingVote() {
    const [form, vote] = [ballot(), outbox.waiting().find((change) => change.topic === topic())];
    if (!form || !vote || "counted" in form.dataset) return;
    for (const name of ["choice", "number"]) if (name in vote.json && form[name]) form[name].value = vote.json[name];
    showSending(form, true);
  }

  /** @param {string} wanted @param {ClassPoll} poll */
  async function draw(wanted, poll) {
    await fetchPanel();
    if (wanted !== shown) return;
    showWaitingVote();
    if (panel.querySelector(".counted.good")) markSolved(poll.lesson);
    if (seat?.student) {
      if (poll.phase !== "open" || ballot()?.dataset.kind !== "task") panel.scrollIntoView({ block: "nearest" });
    } else if (poll.phase !== "open") closeDialogs("poll-results");
    else byId("question").scrollIntoView({ block: "nearest" });
  }

  /** @param {HTMLFormElement} form */
  async function send(form) {
    const fields = new FormData(form);
    const request = { method: "PUT", path: `/api/v1/classes/${seat?.code}/poll/vote`, topic: topic() };
    /** @type {Record<string, unknown>} */
    const json = { round: Number(form.dataset.round) };
    showSending(form, true);
    if (fields.has("choice")) json.choice = Number(fields.get("choice"));
    else if (fields.has("number")) json.number = fields.get("number");
    else {
      setPlaying(false);
      await whenIdle();
      if (!ownsRun()) return showSending(form, false, "Change the figure first, and then send it.");
      const dial = document.querySelector("[data-dial]");
      if (dial instanceof HTMLInputElement) json.number = dial.valueAsNumber;
      else json.run = currentRun();
    }
    const reply = await outbox.post({ ...request, json });
    if (!reply || reply.response.ok) return;
    // A vote that came too late loses its ballot, so the cause cannot be shown there.
    const [{ cause }, isLate] = [refusalIn(reply), reply.response.status === 409];
    showSending(form, false, isLate ? "" : cause);
    if (isLate) showProblem(cause, byId("class-banner"));
  }

  panel.addEventListener("submit", (event) => {
    event.preventDefault();
    send(/** @type {HTMLFormElement} */ (event.target));
  });
  // An answer that comes after the poll has gone must not bring it back.
  at(panel, "before:swap", () => Boolean(shown));
  // The poll has just been ended somewhere else, as the class's next state will say.
  panel.addEventListener("htmx:after:request", (event) => {
    if (exchangeOf(event).response.status !== 404) return;
    event.preventDefault();
    event.stopPropagation();
  });
  // A clicker goes on to the answer, and from there back to the figure.
  results.addEventListener("keydown", (event) => {
    if (!["PageDown", "PageUp"].includes(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    const next = event.key === "PageDown" && results.querySelector(".primary");
    if (next instanceof HTMLElement) next.click();
    else results.close();
  });
  on("delivered", ({ change, response }) => {
    if (!shown || change.topic !== topic()) return;
    if (response.ok) onAnswered();
    if (response.ok || response.status === 409) fetchPanel();
  });

  return (next) => {
    seat = next;
    const poll = pollHere(seat);
    const wanted = poll ? `${seat?.code} ${poll.id} ${poll.phase}` : "";
    if (wanted === shown) return;
    shown = wanted;
    const isWithheld = Boolean(poll) && poll?.phase !== "answered";
    document.body.classList.toggle("withheld", isWithheld);
    document.body.classList.toggle("voter", Boolean(poll && seat?.student));
    panel.hidden = !poll;
    if (!poll || poll.phase === "open") results.close();
    if (!poll) return panel.replaceChildren();
    const place = seat?.student ? byId("asked") : document.querySelector(".exhibits");
    place?.insertAdjacentElement(seat?.student ? "afterend" : "beforebegin", panel);
    if (isWithheld) announce("asked");
    draw(wanted, poll);
  };
}
