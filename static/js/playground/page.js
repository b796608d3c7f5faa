// The playground's entry: a live run, and what arranges it on the screen.

import { startFollowing } from "../classroom/following.js";
import { startDiagnosis } from "../diagnosis/status.js";
import { startExports } from "../exports/dialogs.js";
import { startImporting } from "../importing/ways.js";
import { startRunName } from "../my_work/run_name.js";
import { startWorkbench } from "../run/workbench.js";
import { startGuide } from "./guide.js";
import { startLayout } from "./layout.js";
import { startPresentMode } from "./present.js";
import { startSheet } from "./sheet.js";

const workbench = /** @type {HTMLElement} */ (document.querySelector(".workbench"));
const guide = document.getElementById("guide");

startRunName();
startWorkbench();
startDiagnosis();
startExports();
startImporting();
if (guide) startGuide(guide);
startPresentMode(workbench, startLayout(workbench));
startSheet(workbench);
if (document.getElementById("class-banner")) startFollowing();
