// Everything that a page with a live run needs.
import "./controls.js";
import "./plane.js";
import "./transport.js";
