// An experiment's page: its controls, and a click on its figure.
import { startFigures } from "../exports/figures.js";
import { inAddress } from "../lib/address.js";
import { byId } from "../lib/dialogs.js";
import { at } from "../lib/exchanges.js";
import { leaveFor } from "../lib/navigation.js";
import { Stage } from "./stage.js";

const form = /** @type {HTMLFormElement} */ (byId("options"));
const stage = new Stage();

/** The address holds every control, so a link gives the same experiment again. */
function optionsChanged() {
  const [query, values] = [new URLSearchParams(location.search), new FormData(form)];
  for (const { name } of /** @type {NodeListOf<HTMLInputElement>} */ (form.querySelectorAll("[name]"))) {
    query.set(name, values.getAll(name).join(" "));
  }
  history.replaceState(null, "", `?${query}`);
  stage.goTo();
}

/**
 * @param {SVGSVGElement} map
 * @param {MouseEvent} click
 */
function startFrom(map, click) {
  const box = map.getBoundingClientRect();
  const [low, span] = [map.dataset.low, map.dataset.span].map((pair) => (pair ?? "").split(" ").map(Number));
  const shares = [(click.clientX - box.left) / box.width, (box.bottom - click.clientY) / box.height];
  ["x", "y"].forEach((name, axis) => {
    const places = Math.max(0, 2 - Math.floor(Math.log10(span[axis])));
    const field = /** @type {HTMLInputElement} */ (form.elements.namedItem(name));
    field.value = String(Number((low[axis] + shares[axis] * span[axis]).toFixed(places)));
  });
  optionsChanged();
}

const presses = {
  reset: () => stage.goTo(0),
  back: () => stage.move(-1),
  step: () => stage.move(1),
  play: () => stage.playOrPause(),
};
for (const [id, press] of Object.entries(presses)) document.getElementById(id)?.addEventListener("click", press);
stage.slider?.addEventListener("pointerdown", () => stage.stop());
stage.slider?.addEventListener("input", () => stage.goTo(stage.slider?.valueAsNumber));
form.addEventListener("change", optionsChanged);
form.addEventListener("submit", (event) => event.preventDefault());
byId("figure").addEventListener("click", (event) => {
  const target = /** @type {Element} */ (event.target);
  const map = target.closest("svg.map");
  if (map instanceof SVGSVGElement) startFrom(map, event);
  if (target.closest("[data-open]")) stage.stop();
});
// A figure is shared by all who ask for the same one, so it names nobody's run.
at(byId("figure"), "before:request", ({ request }) => {
  const run = inAddress("run");
  if (run) request.action += `&${new URLSearchParams({ run })}`;
});
byId("opening").addEventListener("htmx:after:settle", () => {
  const link = byId("opening").querySelector("a");
  if (link) leaveFor(link);
});
const saving = document.querySelector(".save-figure");
if (saving instanceof HTMLElement) startFigures(saving);
stage.goTo();
