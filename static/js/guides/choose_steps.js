// The entry of the page for choosing steps. The address holds the choice, so a reload and Back both keep it.
import { inAddress, isLocal, noteInAddress } from "../lib/address.js";
import { startCopying } from "../lib/copying.js";
import { byId } from "../lib/dialogs.js";
import { root } from "../lib/identity.js";

const lessons = Array.from(byId("all-steps").querySelectorAll("fieldset"), (lesson) => {
  const [whole, ...steps] = lesson.querySelectorAll("input");
  return { whole, steps };
});
const boxes = new Map(lessons.flatMap(({ steps }) => steps.map((box) => [box.value, box])));
const link = /** @type {HTMLInputElement} */ (byId("selection-link"));
const list = byId("chosen-steps");

const chosen = () => [...new Set(inAddress("steps")?.split(","))].filter((name) => boxes.has(name));

/** @param {string} name */
function itemFor(name) {
  const item = document.importNode(/** @type {HTMLTemplateElement} */ (byId("chosen-step")).content, true);
  item.querySelector("span")?.append(boxes.get(name)?.dataset.title ?? name);
  return item;
}

/** @param {string[]} names */
function choose(names) {
  noteInAddress({ steps: names.join(",") });
  for (const [name, box] of boxes) box.checked = names.includes(name);
  for (const { whole, steps } of lessons) {
    whole.checked = steps.every((box) => box.checked);
    whole.indeterminate = !whole.checked && steps.some((box) => box.checked);
  }
  list.replaceChildren(...names.map(itemFor));
  const query = `?steps=${names.map(encodeURIComponent)}`;
  const address = new URL(link.dataset.address + query, location.href);
  link.value = address.href;
  byId("only-here").hidden = !isLocal(address);
  byId("open-selection").setAttribute("href", `${root}/lessons${query}`);
  byId("selection").hidden = !names.length;
  byId("none-chosen").hidden = names.length > 0;
}

/** @param {HTMLInputElement} box @param {string[]} names The steps that it stands for. */
function chooseBy(box, names) {
  box.addEventListener("change", () => {
    const others = chosen().filter((other) => !names.includes(other));
    choose(box.checked ? [...others, ...names] : others);
    if (box.checked) list.scrollTop = list.scrollHeight;
  });
}

for (const { whole, steps } of lessons) {
  const names = steps.map((box) => box.value);
  chooseBy(whole, names);
  for (const box of steps) chooseBy(box, [box.value]);
}

list.addEventListener("click", ({ target }) => {
  const button = target instanceof Element && target.closest("button");
  if (!button) return;
  const names = chosen();
  const from = Array.from(list.children).findIndex((item) => item.contains(button));
  const to = Math.max(0, Math.min(from + Number(button.dataset.by), names.length - 1));
  names.splice(to, 0, ...names.splice(from, 1));
  choose(names);
  /** @type {HTMLElement | null | undefined} */ (
    list.children[to]?.querySelector(`[data-by="${button.dataset.by}"]`)
  )?.focus();
});

startCopying(byId("selection"));
// After the browser has put back the ticks that it remembers.
addEventListener("pageshow", () => choose(chosen()));
