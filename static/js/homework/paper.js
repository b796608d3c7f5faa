// A student's paper. Each keystroke goes into the outbox at once, and is sent at the next pause. What is typed on
// another device comes in, and where the two differ the student chooses.
import "../lib/delivery.js";
import { randomToken, root } from "../lib/identity.js";
import { persist, refusalIn } from "../lib/network.js";
import { hold, keep, release, waiting } from "../lib/outbox.js";
import { cells, fillIn, showResult, takeTyping, typedAnswers } from "./cells.js";
import { showChoices } from "./choices.js";

/**
 * @typedef {import("./cells.js").Result & Standing} State As the server gives it.
 * @typedef {{revision: number, closed: boolean, answers: Record<string, string>, set_aside: Record<string, string[]>}} Standing
 * @typedef {import("../lib/outbox.js").Change} Change
 */

const PAUSE = 700;
const REFRESH_INTERVAL = 3000;
/** @param {string} id */
const element = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
const path = /** @type {HTMLElement} */ (document.querySelector("[data-answers]")).dataset.answers ?? "";
const saving = element("saving");
const sender = randomToken(8);
const drawnAt = Number(element("revision").value);

/** For each cell, what the text in it was made on. @type {Map<string, {revision: number, replaces?: object}>} */
const bases = new Map(cells.map(({ name }) => [name, { revision: drawnAt }]));
/** Typed since the last pause, or refused. @type {Change[]} */
const held = [];
/** @type {State | null} */
let state = null;
let [timer, number] = [0, 0];
let isRefused = false;

const unconfirmed = () => waiting().filter((change) => change.path === path);

/** @param {string} name @param {string} text */
function note(name, text) {
  number += 1;
  const json = { answers: { [name]: text }, ...bases.get(name), sender, number };
  held.push(keep({ method: "PUT", path, json, topic: `${path}#${name}` }));
  isRefused = false;
  showProgress();
  clearTimeout(timer);
  timer = setTimeout(send, PAUSE);
}

function send() {
  for (const change of held.splice(0)) release(change).then((reply) => reply && hear(change, reply));
}

/** @param {Change} change @param {import("../lib/network.js").Reply} reply */
function hear(change, reply) {
  if (reply.response.ok) return takeIn(JSON.parse(reply.text));
  const { field, cause } = refusalIn(reply);
  const isClosed = reply.response.status === 409 && field === "answers";
  if (isClosed || reply.response.status === 404) stop(isClosed);
  // It goes again with the next change, unless that one is already waiting.
  else if (!unconfirmed().some(({ topic }) => topic && topic === change.topic)) held.push(keep(change));
  isRefused = true;
  warn(`Not saved. ${cause}`);
}

/** @param {State} latest */
function takeIn(latest) {
  state = latest;
  const unsent = Object.assign({}, ...unconfirmed().map(({ json }) => json.answers));
  /** @type {Record<string, string>} */
  const arrived = {};
  for (const cell of cells) {
    // Half a number that has been set aside is not snatched from under the student's fingers.
    const isBeingTyped = cell === document.activeElement && latest.set_aside[cell.name]?.includes(cell.value);
    if (cell.name in unsent || isBeingTyped || cell.readOnly) continue;
    arrived[cell.name] = latest.answers[cell.name] ?? "";
    bases.set(cell.name, { revision: latest.revision });
  }
  fillIn(arrived);
  if (!unconfirmed().length) showResult(latest, latest.answers);
  showChoices(latest.answers, latest.set_aside, (name, text) => choose(name, text, latest.revision));
  document.getElementById("score")?.replaceChildren(String(latest.score));
  if (latest.closed) stop(true);
  showProgress();
}

/** @param {string} name @param {string} text @param {number} revision The one whose answers were offered. */
function choose(name, text, revision) {
  bases.set(name, { revision });
  fillIn({ [name]: text });
  note(name, text);
  send();
}

function showProgress() {
  document.getElementById("filled")?.replaceChildren(String(Object.keys(typedAnswers()).length));
  if (isRefused) return;
  if (unconfirmed().length) saving.textContent = "Saving…";
  else if (state?.closed) warn("This homework is now closed.");
  else if (Object.keys(state?.set_aside ?? {}).length) saving.textContent = "";
  else saving.textContent = (state?.revision ?? drawnAt) ? "Saved" : "";
}

/** @param {string} textContent */
const warn = (textContent) => saving.replaceChildren(Object.assign(document.createElement("strong"), { textContent }));

/** @param {boolean} isClosed Or else it has been deleted. */
function stop(isClosed) {
  for (const cell of cells) cell.readOnly = true;
  element("see-marks").hidden = !isClosed;
  showChoices({}, {}, () => {});
}

/** Catch up with the student's other devices. */
async function refresh() {
  if (!document.hidden) {
    const before = state;
    const reply = await persist(root + path, { headers: state ? { "If-None-Match": `"${state.revision}"` } : {} });
    if (reply.response.status === 200 && state === before) takeIn(JSON.parse(reply.text));
    if (reply.response.status === 404) {
      stop(false);
      return warn(refusalIn(reply).cause);
    }
  }
  if (!state?.closed) setTimeout(refresh, REFRESH_INTERVAL);
}

for (const leftover of unconfirmed()) {
  const { answers, revision, replaces, sender, number } = leftover.json;
  fillIn(answers);
  for (const name of Object.keys(answers)) bases.set(name, { revision, replaces: { ...replaces, [sender]: number } });
  held.push(hold(leftover));
}
send();

for (const cell of cells) {
  cell.addEventListener("input", () => note(cell.name, cell.value));
  cell.addEventListener("blur", () => {
    send();
    if (state?.set_aside[cell.name]) takeIn(state);
  });
  cell.addEventListener("keydown", ({ key }) => key === "Enter" && send());
}
// A phone may put the page to sleep before the pause is over.
document.addEventListener("visibilitychange", send);
takeTyping();
showProgress();
refresh();
