// Everything that a page with a live run needs.
import "./carry_on.js";
import "./controls.js";
import "./glossary.js";
import "../images/pad.js";
import "./plane.js";
import "./preview.js";
import "./transport.js";
import "./remembered_controls.js";
import "./waiting_points.js";
