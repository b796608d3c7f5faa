// A student's paper. Each keystroke goes into the outbox at once, and is sent at the next pause. What is typed on
// another device comes in, and where the two differ the student chooses.
import { isInContact } from "../lib/contact.js";
import { byId } from "../lib/dialogs.js";
import { on } from "../lib/events.js";
import { randomToken, root } from "../lib/identity.js";
import { persist, refusalIn } from "../lib/network.js";
import { allSent, hold, keep, release, waiting } from "../lib/outbox.js";
import { poll } from "../lib/polling.js";
import { Cells } from "./cells.js";
import { showChecks, startChecks } from "./checks.js";
import { showChoices, startChoices } from "./choices.js";
import { areFiguresSaved, settleFigures, showQuestions, startQuestions } from "./questions.js";
import { showTimes } from "./times.js";

/**
 * @typedef {import("./cells.js").Result & Standing} State As the server gives it.
 * @typedef {{revision: number, closed: boolean, due?: string, checks_left?: number[], answers: Record<string, string>, set_aside: Record<string, string[]>}} Standing
 * @typedef {import("../lib/outbox.js").Change} Change
 */

const PAUSE = 700;
const PATIENCE_TO_CHECK = 5000;
const REFRESH_INTERVAL = 3000;
const path = /** @type {HTMLElement} */ (document.querySelector("[data-answers]")).dataset.answers ?? "";
const saving = byId("saving");
const sender = randomToken(8);
const drawnAt = Number(byId("revision").getAttribute("value"));
const cells = new Cells();

/** For each cell, what the text in it was made on. @type {Map<string, {revision: number, replaces?: object}>} */
const bases = new Map(cells.all.map(({ name }) => [name, { revision: drawnAt }]));
/** Typed since the last pause, or refused. @type {Change[]} */
const held = [];
/** What the server last said, and whether it refused a change. @type {{state: State | null, isRefused: boolean}} */
const heard = { state: null, isRefused: false };
/** How many changes this page has made, and the timer of the pause after the last. */
const typing = { number: 0, pause: 0 };

const unconfirmed = () => waiting().filter((change) => change.path === path);
const isSaved = () => !unconfirmed().length && areFiguresSaved();

/** @param {string} name @param {string} text */
function note(name, text) {
  typing.number += 1;
  const json = { answers: { [name]: text }, ...bases.get(name), sender, number: typing.number };
  held.push(keep({ method: "PUT", path, json, topic: `${path}#${name}` }));
  heard.isRefused = false;
  showProgress();
  clearTimeout(typing.pause);
  typing.pause = setTimeout(send, PAUSE);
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
  heard.isRefused = true;
  warn(isClosed ? cause : `Not saved. ${cause}`);
}

/** @param {State} latest */
function takeIn(latest) {
  heard.state = latest;
  const unsent = Object.assign({}, ...unconfirmed().map(({ json }) => json.answers));
  /** @type {Record<string, string>} */
  const arrived = {};
  for (const cell of cells.all) {
    // Half a number that has been set aside is not snatched from under the student's fingers.
    const isBeingTyped = cell === document.activeElement && latest.set_aside[cell.name]?.includes(cell.value);
    if (cell.name in unsent || isBeingTyped || cell.readOnly) continue;
    arrived[cell.name] = latest.answers[cell.name] ?? "";
    bases.set(cell.name, { revision: latest.revision });
  }
  cells.fillIn(arrived);
  if (!unconfirmed().length) cells.showResult(latest, latest.answers);
  showChoices(cells.all, latest.answers, latest.set_aside);
  document.getElementById("score")?.replaceChildren(String(latest.score).replace("-", "−"));
  showChecks(latest);
  showDue(latest.due);
  if (latest.closed) stop(true);
  showProgress();
}

/** The lecturer may move it while the paper is open. @param {string} [due] */
function showDue(due) {
  const time = /** @type {HTMLTimeElement} */ (byId("due").querySelector("time"));
  byId("due").hidden = !due;
  if (!due || Date.parse(due) === Date.parse(time.dateTime)) return;
  document.getElementById("own-due")?.remove();
  time.dateTime = due;
  showTimes();
}

async function saveAll() {
  send();
  const impatience = new Promise((resolve) => setTimeout(resolve, PATIENCE_TO_CHECK));
  const sent = Promise.race([settleFigures(), impatience]);
  await Promise.all([sent, allSent(PATIENCE_TO_CHECK)]);
  return isSaved();
}

/** @param {string} name @param {string} text */
function choose(name, text) {
  bases.set(name, { revision: heard.state?.revision ?? drawnAt });
  cells.fillIn({ [name]: text });
  note(name, text);
  send();
}

function showProgress() {
  const { state } = heard;
  document.getElementById("filled")?.replaceChildren(String(Object.keys(cells.typed()).length));
  if (heard.isRefused) return;
  if (!isSaved() && !isInContact() && !byId("due").hidden) warn("Not sent yet. It must arrive before the due time.");
  else if (!isSaved()) saving.textContent = "Saving…";
  else if (state?.closed) warn("This homework is now closed.");
  else if (Object.keys(state?.set_aside ?? {}).length) saving.textContent = "";
  else saving.textContent = typing.number || Object.keys(cells.typed()).length ? "Saved" : "";
}

/** @param {string} textContent */
const warn = (textContent) => saving.replaceChildren(Object.assign(document.createElement("strong"), { textContent }));

/** @param {boolean} isClosed Or else it has been deleted. */
function stop(isClosed) {
  for (const cell of cells.all) cell.readOnly = true;
  showQuestions(cells.all);
  byId("see-marks").hidden = !isClosed;
  showChoices(cells.all, {}, {});
}

/** Catch up with the student's other devices. */
async function catchUp() {
  const before = heard.state;
  const reply = await persist(root + path, { headers: before ? { "If-None-Match": `"${before.revision}"` } : {} });
  if (reply.response.status === 200 && heard.state === before) takeIn(JSON.parse(reply.text));
  if (reply.response.status !== 404) return heard.state?.closed ? null : REFRESH_INTERVAL;
  stop(false);
  warn(refusalIn(reply).cause);
  return null;
}

for (const leftover of unconfirmed()) {
  const { answers, revision, replaces, sender, number } = leftover.json;
  cells.fillIn(answers);
  for (const name of Object.keys(answers)) bases.set(name, { revision, replaces: { ...replaces, [sender]: number } });
  held.push(hold(leftover));
}
send();

cells.takeTyping();
for (const cell of cells.all) {
  cell.addEventListener("input", () => note(cell.name, cell.value));
  cell.addEventListener("blur", () => {
    send();
    if (heard.state?.set_aside[cell.name]) takeIn(heard.state);
  });
  cell.addEventListener("keydown", ({ key }) => key === "Enter" && send());
}
// A phone may put the page to sleep before the pause is over.
document.addEventListener("visibilitychange", send);
on("contact", showProgress);
startChoices(choose);
startQuestions(cells, showProgress, () => catchUp().then(showProgress));
// An answer that was typed during a check may have overtaken its reply.
startChecks(root + path.replace(/answers$/, "checks"), saveAll, (state) => {
  if (state.revision >= (heard.state?.revision ?? 0)) takeIn(state);
  else showChecks(state);
});
showTimes();
showProgress();
poll(catchUp);
