// A unit or a feature under the pointer, or with the focus, is shown on the plane. Nothing in the run changes.
import { on } from "../lib/events.js";
import { at } from "../lib/exchanges.js";
import { refresh } from "../lib/htmx.js";

export function startPreview() {
  const [layer, diagram] = ["plane-preview", "diagram"].map((id) => document.getElementById(id));
  if (!layer || !diagram) return;
  let wanted = "";

  /** @param {EventTarget | null} target */
  const preview = (target) => {
    const query = (target instanceof Element && target.closest("[data-preview]")?.getAttribute("data-preview")) || "";
    if (query === wanted) return;
    wanted = query;
    if (wanted) refresh(layer);
    else layer.replaceChildren();
  };

  at(layer, "before:request", ({ request }) => {
    request.action += `?${wanted}`;
    return Boolean(wanted);
  });
  at(layer, "before:response", ({ request, response }) => {
    if (!response.raw.ok) layer.replaceChildren();
    return response.raw.ok && request.action.endsWith(`?${wanted}`);
  });
  diagram.addEventListener("pointerover", (event) => event.pointerType !== "touch" && preview(event.target));
  diagram.addEventListener("focusin", ({ target }) => {
    if (target instanceof Element && target.matches(":focus-visible")) preview(target);
  });
  // After a click the plane should show what the click did.
  for (const type of ["pointerleave", "focusout", "click"]) diagram.addEventListener(type, () => preview(null));
  on("frame", () => wanted && refresh(layer));
}
