// The joining page.
import { ask, element, keepSeat } from "./classroom_line.js";

const code = /** @type {HTMLInputElement} */ (element("join-code"));
const nickname = /** @type {HTMLInputElement} */ (element("join-nickname"));
const problem = element("join-problem");
let isJoining = false;

const classPath = () => `/${encodeURIComponent(code.value.replace(/[^\p{L}\p{N}]/gu, "") || "-")}`;

/**
 * @param {string} cause
 * @param {HTMLInputElement} [field]
 */
function refuse(cause, field) {
  problem.textContent = cause;
  problem.hidden = false;
  field?.setAttribute("aria-invalid", "true");
  field?.focus();
}

async function join() {
  const path = classPath();
  const joined = await ask("POST", `${path}/students`, { nickname: nickname.value });
  if (!joined.ok) return refuse(joined.cause, joined.body?.field === "nickname" ? nickname : code);
  const found = await ask("GET", path);
  if (!found.ok) return refuse(found.cause, code);
  const student = { id: joined.body.id, nickname: joined.body.nickname };
  const sentTo = { run: found.body.run, page: found.body.page };
  if (!keepSeat({ code: found.body.code, student, sentTo }))
    return refuse("This browser is blocking site data, which following a class needs. Allow it and try again.");
  location.assign(found.body.url);
}

element("join").addEventListener("submit", async (event) => {
  event.preventDefault();
  if (isJoining) return;
  isJoining = true;
  await join();
  isJoining = false;
});

element("join").addEventListener("input", () => {
  problem.hidden = true;
  for (const field of [code, nickname]) field.removeAttribute("aria-invalid");
});

code.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || nickname.value) return;
  event.preventDefault();
  nickname.focus();
});

// Someone who scans the code again, after closing the tab, is still the same student.
async function recognise() {
  const known = await ask("GET", `${classPath()}/me`);
  if (known.ok && !nickname.value) nickname.value = known.body.nickname;
}
code.addEventListener("change", recognise);
if (code.value && problem.hidden) recognise();
