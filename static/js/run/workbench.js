// Everything that a page with a live run needs.

import { startPad } from "../images/pad.js";
import { startFlow } from "../plots/flow.js";
import { startTurn } from "../plots/turn.js";
import { startAddresses } from "./addresses.js";
import { startCarryOn } from "./carry_on.js";
import { startControls } from "./controls.js";
import { startGlossary } from "./glossary.js";
import { startPlane } from "./plane.js";
import { startPreview } from "./preview.js";
import { startRedrawing } from "./redraw.js";
import { startRememberedControls } from "./remembered_controls.js";
import { startSession } from "./session.js";
import { startTransport } from "./transport.js";
import { startWaitingPoints } from "./waiting_points.js";

export function startWorkbench() {
  const [plane, pad] = [document.getElementById("plane"), document.getElementById("pad")];
  startAddresses();
  startRedrawing();
  if (document.querySelector("[data-run]")) startSession();
  startPreview();
  startCarryOn();
  startControls();
  startGlossary();
  if (pad instanceof SVGSVGElement) startPad(pad);
  if (plane) startPlane(plane);
  startTransport();
  startRememberedControls();
  startWaitingPoints();
  startFlow();
  startTurn();
}
