// Everything that a page with a live run needs.
import "./controls.js";
import "./glossary.js";
import "./plane.js";
import "./preview.js";
import "./transport.js";
