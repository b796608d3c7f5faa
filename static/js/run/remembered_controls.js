// "by", the speed and the tool belong to the tab and not to the run. They are kept for each run that the tab shows.

import { on } from "../lib/events.js";
import { inTab } from "../lib/storage.js";
import { currentRun } from "./session.js";

const CONTROLS = '#unit, #speed, [name="tool"]';

export function startRememberedControls() {
  let run = currentRun();
  /** Only what the user has chosen, so that a link's speed holds until then. @type {Record<string, string>} */
  const chosen = inTab.get(`controls.${run}`) ?? {};

  for (const control of document.querySelectorAll(CONTROLS)) {
    if (control instanceof HTMLInputElement) control.checked ||= control.value === chosen[control.name];
    else if (control instanceof HTMLSelectElement && control.id in chosen) control.value = chosen[control.id] ?? "";
  }

  document.addEventListener("change", ({ target }) => {
    if (!(target instanceof HTMLInputElement || target instanceof HTMLSelectElement) || !target.matches(CONTROLS))
      return;
    chosen[target.name || target.id] = target.value;
    inTab.set(`controls.${run}`, chosen);
  });
  on("frame", () => {
    if (run === currentRun()) return;
    inTab.remove(`controls.${run}`);
    run = currentRun();
    if (Object.keys(chosen).length) inTab.set(`controls.${run}`, chosen);
  });
}
