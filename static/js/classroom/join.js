// The joining page.
import { ask, element, enterClass } from "./api.js";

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
  const cause = await enterClass(path.slice(1), true);
  if (cause) refuse(cause);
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
