// The Share and Export dialogs.
import { inAddress, noteInAddress } from "../lib/address.js";
import { byId, dialogNamed } from "../lib/dialogs.js";
import { htmx } from "../lib/htmx.js";
import { setPlaying } from "../run/transport.js";
import { startDownloads } from "./downloads.js";
import { startFigures } from "./figures.js";
import { startLinks } from "./links.js";
import { startSlides } from "./slides.js";

export function startExports() {
  if (!document.getElementById("share")) return;
  for (const name of ["share", "export"]) {
    const [dialog, body] = [dialogNamed(name), byId(`${name}-body`)];
    byId(name).addEventListener("click", () => {
      // What is taken away should be what is on screen.
      setPlaying(false);
      body.replaceChildren();
      body.previousElementSibling?.setAttribute("hidden", "");
      dialog.showModal();
    });
  }
  startLinks(byId("share-body"));
  startDownloads(byId("share-body"));
  startDownloads(byId("export-body"));
  startFigures(byId("export-body"));
  startSlides(byId("export-body"));
  // Teach sends a lecturer here to start a class.
  if (inAddress("share")) {
    noteInAddress({ share: false });
    addEventListener("load", () => {
      htmx.process(byId("share-body")); // It may not have started by itself yet.
      byId("share").click();
    });
  }
}
