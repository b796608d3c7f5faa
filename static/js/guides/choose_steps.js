// The entry of the page for choosing steps. The address holds the choice, so a reload and Back both keep it.
import { inAddress, noteInAddress } from "../lib/address.js";
import { startCopying } from "../lib/copying.js";
import { byId } from "../lib/dialogs.js";
import { root } from "../lib/identity.js";

const boxes = new Map(Array.from(byId("all-steps").querySelectorAll("input"), (box) => [box.value, box]));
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
  list.replaceChildren(...names.map(itemFor));
  const { href } = new URL(`${root}/lessons?steps=${names.map(encodeURIComponent)}`, location.href);
  /** @type {HTMLInputElement} */ (byId("selection-link")).value = href;
  byId("open-selection").setAttribute("href", href);
  byId("selection").hidden = !names.length;
  byId("none-chosen").hidden = names.length > 0;
}

for (const [name, box] of boxes) {
  box.addEventListener("change", () => {
    choose(box.checked ? [...chosen(), name] : chosen().filter((other) => other !== name));
    if (box.checked) list.scrollTop = list.scrollHeight;
  });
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
