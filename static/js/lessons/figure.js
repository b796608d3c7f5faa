// Which run a lesson step shows before an audience: the lecturer's figure, or for the answer, the solution in its place.

import { wait } from "../lib/network.js";
import { isLeading } from "../lib/seat.js";
import { drawn } from "../run/opening.js";
import { currentRun, isIdle, ownsRun, switchTo } from "../run/session.js";
import { setPlaying } from "../run/transport.js";

const { start = "", solution } = drawn;
/** What the solution gives way to. It is never a student's work, which only the wall puts on the projector. */
let own = start;
let isSetAside = currentRun() === solution;
let wantsSolution = isSetAside;
let turns = Promise.resolve();

/** The run that a class follows. The solution is for the projector alone. */
export const runToLead = () => (currentRun() === solution ? own : currentRun());

function noteOwn() {
  if (!isSetAside && (ownsRun() || !isLeading() || currentRun() === start)) own = currentRun();
}

/** @param {() => string | false} choose The run to show, once no last command can move the page to a copy. */
function turnTo(choose) {
  turns = turns.then(async () => {
    while (!isIdle()) await wait(20);
    noteOwn();
    const run = choose();
    if (run) await switchTo(run);
  });
  return turns;
}

/** @param {boolean} wanted */
export function showSolution(wanted) {
  if (!solution || wanted === wantsSolution) return;
  wantsSolution = wanted;
  setPlaying(false);
  turnTo(() => {
    isSetAside = wanted;
    return wanted ? solution : own;
  });
}

/** When an audience arrives, a figure that was solved in rehearsal would give the answer away. */
export async function startUnsolved() {
  if (ownsRun() && document.querySelector('.verdict[data-state="solved"]')) await turnTo(() => start);
}

document.addEventListener("halfplane:frame", noteOwn);
