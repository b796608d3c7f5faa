// The playground: a live run, and what arranges it on the screen.
import "../run/workbench.js";
import "../diagnosis/status.js";
import "./guide.js";
import "./layout.js";
import "./present.js";
import "./sheet.js";
