// Which run a lesson step shows before an audience: the lecturer's figure, or for the answer, the solution in its place.

import { on } from "../lib/events.js";
import { isLeading } from "../lib/seat.js";
import { inTab } from "../lib/storage.js";
import { drawn, isReload } from "../run/opening.js";
import { currentRun, ownsRun, switchTo, whenIdle } from "../run/session.js";
import { setPlaying } from "../run/transport.js";

/** `own` is what the solution gives way to. It is never a student's work, which only the wall puts on the projector. */
const figure = { own: "", isSetAside: false, wantsSolution: false, turns: Promise.resolve() };

/** Whether a class's poll is keeping this step's answer back. */
export const isWithheld = () => document.body.classList.contains("withheld");

/** The run that a class follows. The solution is for the projector alone. */
export const runToLead = () => (currentRun() === drawn().solution ? figure.own : currentRun());

function noteOwn() {
  if (!figure.isSetAside && (ownsRun() || !isLeading() || currentRun() === drawn().start)) figure.own = currentRun();
}

/** @param {() => string | undefined} choose The run to show, once no last command can move the page to a copy. */
function switchInTurn(choose) {
  figure.turns = figure.turns.then(async () => {
    await whenIdle();
    noteOwn();
    const run = choose();
    if (run) await switchTo(run);
  });
  return figure.turns;
}

/** @param {boolean} wanted */
export function showSolution(wanted) {
  const { solution } = drawn();
  if (!solution || wanted === figure.wantsSolution) return;
  figure.wantsSolution = wanted;
  setPlaying(false);
  return switchInTurn(() => {
    figure.isSetAside = wanted;
    inTab.set("set aside", [drawn().step, figure.own]);
    return wanted ? solution : figure.own;
  });
}

/** When an audience arrives, a figure that was solved in rehearsal would give the answer away. */
export async function showUnsolved() {
  await showSolution(false);
  if (ownsRun() && document.querySelector('.verdict[data-state="solved"]')) await switchInTurn(() => drawn().start);
}

export function startFigure() {
  const [step, setAside] = (isReload() && inTab.get("set aside")) || [];
  figure.own = (step === drawn().step && setAside) || drawn().start || "";
  figure.isSetAside = figure.wantsSolution = currentRun() === drawn().solution;
  on("frame", noteOwn);
}
