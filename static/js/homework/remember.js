// Whether a paper is listed under this browser's My work. It is not until the student asks: the computer may be shared.
import { root } from "../lib/identity.js";
import { ask, persist, wordsOf } from "../lib/network.js";
import { showProblem } from "../lib/toast.js";

const box = /** @type {HTMLInputElement} */ (document.getElementById("remember"));
const url = `${root}${box.dataset.path}`;

async function choose() {
  const remembered = box.checked;
  try {
    await ask(url, { method: "PUT", json: { remembered } });
  } catch (error) {
    box.checked = !remembered;
    showProblem(wordsOf(error), box);
  }
}

box.addEventListener("change", choose);
persist(url).then(({ response, text }) => {
  if (response.ok) Object.assign(box, { checked: JSON.parse(text).remembered, disabled: false });
});
