// A student's paper. Each keystroke goes into the outbox at once, and is sent at the next pause.
import { cells, fillIn, showResult, typedAnswers } from "./homework_cells.js";
import { refusalIn } from "./network.js";
import { claim, keep, post, withdraw } from "./outbox.js";

const PAUSE = 700;
const path = /** @type {HTMLElement} */ (document.querySelector("[data-answers]")).dataset.answers ?? "";
const saving = /** @type {HTMLElement} */ (document.getElementById("saving"));

/** What has been typed since the last pause. @type {import("./outbox.js").Change | null} */
let draft = null;
let [timer, edits] = [0, 0];

/** @param {Record<string, string>} answers */
function note(answers) {
  const earlier = draft;
  draft = keep({ method: "PUT", path, json: { answers: { ...earlier?.json.answers, ...answers } } });
  if (earlier) withdraw(earlier);
  edits += 1;
  saving.textContent = "Saving…";
  document.getElementById("filled")?.replaceChildren(String(Object.keys(typedAnswers()).length));
  clearTimeout(timer);
  timer = setTimeout(send, PAUSE);
}

async function send() {
  if (!draft) return;
  const [sent, edit] = [draft, edits];
  const posted = post({ method: "PUT", path, json: sent.json });
  draft = null;
  withdraw(sent);
  const reply = await posted;
  if (!reply) return;
  if (!reply.response.ok) return refuse(reply, sent.json.answers);
  if (edit !== edits || draft) return;
  const result = JSON.parse(reply.text);
  showResult(result);
  saving.textContent = "Saved";
  document.getElementById("score")?.replaceChildren(String(result.score));
}

/**
 * @param {import("./network.js").Reply} reply
 * @param {Record<string, string>} answers Those that were not saved. They go again with the next change.
 */
function refuse(reply, answers) {
  const { field, cause } = refusalIn(reply);
  const isClosed = reply.response.status === 409 && field === "answers";
  if (isClosed || reply.response.status === 404) for (const cell of cells) cell.readOnly = true;
  else note(Object.fromEntries(cells.filter(({ name }) => name in answers).map(({ name, value }) => [name, value])));
  clearTimeout(timer);
  saving.replaceChildren(Object.assign(document.createElement("strong"), { textContent: `Not saved. ${cause}` }));
  /** @type {HTMLElement} */ (document.getElementById("see-marks")).hidden = !isClosed;
}

for (const leftover of claim((change) => change.path === path)) {
  fillIn(leftover.json.answers);
  note(leftover.json.answers);
  withdraw(leftover);
}
send();

for (const cell of cells) {
  cell.addEventListener("input", () => note({ [cell.name]: cell.value }));
  cell.addEventListener("blur", send);
  cell.addEventListener("keydown", ({ key }) => key === "Enter" && send());
}
// A phone may put the page to sleep before the pause is over.
document.addEventListener("visibilitychange", send);
