// The playground: a live run, and what arranges it on the screen.
import "./workbench.js";
import "./diagnosis.js";
import "./guide.js";
import "./layout.js";
import "./present.js";
import "./sheet.js";
