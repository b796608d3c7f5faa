// The Share dialog's links. Only the browser knows the address that the server is reached at.
import { isLocal } from "../lib/address.js";
import { startCopying } from "../lib/copying.js";

/** @param {HTMLElement} holder */
function writeLinks(holder) {
  /** @param {string} name */
  const ticked = (name) =>
    Array.from(holder.querySelectorAll(`[name="${name}"]:checked`), (box) => box.getAttribute("value"));
  const asked = ["hide", "embed"].filter((name) => ticked(name).length);
  let address = new URL(location.href);
  for (const field of /** @type {NodeListOf<HTMLInputElement>} */ (holder.querySelectorAll("[data-address]"))) {
    address = new URL(field.dataset.address ?? "", location.href);
    const options = asked.map((name) => `${name}=${ticked(name).join(",")}`);
    address.search = [address.search.slice(1), ...options].filter(Boolean).join("&");
    field.value = address.href;
  }
  holder.querySelector("#share-local")?.toggleAttribute("hidden", !isLocal(address));
  // The last link is the self-contained one or the frozen copy's, and those outlive the run.
  if (!ticked("embed").length) address.search += `${address.search ? "&" : ""}embed=1`;
  const frame = holder.querySelector("#share-frame");
  if (!(frame instanceof HTMLInputElement)) return;
  frame.value = `<iframe src="${address.href.replaceAll("&", "&amp;")}" title="Halfplane" width="100%" height="680"></iframe>`;
}

/** @param {HTMLElement} holder */
export function startLinks(holder) {
  for (const type of ["htmx:before:settle", "change"]) holder.addEventListener(type, () => writeLinks(holder));
  startCopying(holder);
}
