// The wall. It asks only for the tiles that have changed, and only while it can be seen.

import { htmx } from "../lib/htmx.js";
import { kept, root } from "../lib/identity.js";
import { persist, wait } from "../lib/network.js";
import { answerOf, ask, element, say, studentsIn } from "./api.js";

const INTERVAL = 600;
const CATCHING_UP_INTERVAL = 120;

/** Each tile's key by student, oldest picture first, so that in a busy class all get their turn. */
const held = /** @type {Map<string, string>} */ (new Map());
let code = "";
let isWatching = false;
let isVisible = () => true;

/** @param {string} [cause] */
function complain(cause = "") {
  say(element("wall-problem"), cause);
  element("wall-problem").hidden = !cause;
}

function takeStock() {
  const tiles = /** @type {HTMLElement[]} */ ([...element("wall-tiles").children]);
  const shown = new Map(tiles.map(({ dataset: { student = "", key = "" } }) => [student, key]));
  for (const [student, key] of held) if (shown.get(student) !== key) held.delete(student);
  for (const [student, key] of shown) held.set(student, key);

  const facts = element("wall-facts").dataset;
  const size = Number(facts.size);
  const solved = tiles.filter((tile) => "solved" in tile.dataset).length;
  const count = "task" in facts ? `${solved} of ${size} solved` : studentsIn(size);
  say(element("wall-title"), facts.title ?? "");
  say(element("wall-count"), size ? count : "Nobody has joined yet. Students appear here as they do.");
  Object.assign(element("wall-progress"), { hidden: !("task" in facts && size), value: solved / (size || 1) });
  element("wall-come-back").hidden = !("hosting" in facts);
}

/** @returns {Promise<number | null>} How long to wait before the next look, or null if there is no wall to see. */
async function look() {
  const asked = code;
  const reply = await persist(`${root}/classes/${code}/tiles`, { method: "POST", json: { tiles: [...held] } });
  if (asked !== code) return 0;
  if (!reply.response.ok) {
    const { cause, body: refusal } = answerOf(reply);
    if (!["code", "Authorization"].includes(refusal?.field)) return INTERVAL;
    clear();
    complain(cause);
    return null;
  }
  await htmx.swap({ text: reply.text, sourceElement: document.body, target: document.body, swap: "none" });
  takeStock();
  return reply.response.headers.get("X-Whole") === "true" ? INTERVAL : CATCHING_UP_INTERVAL;
}

function clear() {
  held.clear();
  element("wall-tiles").replaceChildren();
  say(element("wall-count"), "");
}

/**
 * @param {string} classCode
 * @param {() => boolean} whileTrue
 */
export async function watchWall(classCode, whileTrue = () => true) {
  if (classCode !== code) clear();
  [code, isVisible] = [classCode, whileTrue];
  complain();
  if (isWatching) return;
  isWatching = true;
  while (isVisible()) {
    const pause = document.hidden ? INTERVAL : await look();
    if (pause === null) break;
    await wait(pause);
  }
  isWatching = false;
}

/**
 * The document hears `halfplane:projected`, with the class's new state.
 * @param {string} method
 * @param {object} [fields]
 */
async function project(method, fields) {
  const answer = await ask(method, `/${code}/projector`, fields);
  complain(answer.ok ? "" : answer.cause);
  if (answer.ok) document.dispatchEvent(new CustomEvent("halfplane:projected", { detail: answer.body }));
}

element("wall-tiles").addEventListener("click", async ({ target }) => {
  const button = target instanceof Element ? target.closest("button") : null;
  const student = Number(button?.parentElement?.dataset.student);
  if (button?.matches(".work")) {
    await (button.getAttribute("aria-pressed") === "true" ? project("DELETE") : project("PUT", { student }));
  } else if (button && confirm(`${button.getAttribute("aria-label")} from the class?`)) {
    const answer = await ask("DELETE", `/${code}/students/${student}`);
    complain(answer.ok ? "" : answer.cause);
  }
});
element("wall-come-back").addEventListener("click", () => project("DELETE"));

const anonymous = /** @type {HTMLInputElement} */ (element("wall-anonymous"));
anonymous.checked = kept("anonymous") === "true";
anonymous.addEventListener("change", () => kept("anonymous", String(anonymous.checked)));

const ownPage = document.querySelector("[data-wall]")?.getAttribute("data-wall");
if (ownPage) watchWall(ownPage);
