// The first script of a site's pages. It is a classic one, so that it also runs from a disk and in an old browser.
// A page that was drawn ahead cannot know where the site has been put. This tells it, before any module asks.
(() => {
  const page = document.documentElement;
  const wayUp = page.dataset.root || "";
  const isDrawnAhead = wayUp.startsWith(".");
  const root = isDrawnAhead ? new URL(wayUp, location.href).pathname.slice(0, -1) : wayUp;
  /** With no others in its address, a page that was drawn ahead has the right picture. */
  const HARMLESS = document.querySelector("[data-run]") ? /^(embed|hide|speed|steps|present)$/ : /^embed$/;
  const TRACKING = /^(utm_|fbclid$|gclid$)/;

  /** @param {ParentNode} holder */
  function placeAddresses(holder) {
    holder.querySelectorAll(":not(link):not(script)").forEach((element) => {
      if (element instanceof HTMLTemplateElement) placeAddresses(element.content);
      for (const { name, value } of Array.from(element.attributes))
        if (value === wayUp || value.startsWith(`${wayUp}/`))
          element.setAttribute(name, root + value.slice(wayUp.length));
    });
  }

  function obstacle() {
    if (location.protocol === "file:") return "disk";
    if (!window.isSecureContext) return "plain-http";
    if (!window.WebAssembly || !("Tag" in WebAssembly) || !window.BroadcastChannel) return "old";
    try {
      return navigator.serviceWorker && window.indexedDB && window.caches && localStorage ? "" : "storage";
    } catch (_) {
      return "storage";
    }
  }

  if (isDrawnAhead && location.protocol !== "file:") {
    placeAddresses(document);
    // The host has made it a folder's address.
    const path = location.pathname.replace(/\/(index\.html)?$/, "");
    history.replaceState(history.state, "", (path === root ? `${root}/` : path) + location.search + location.hash);
  }
  if (isDrawnAhead) page.dataset.drawnAhead = "";
  // Two sites on one host have a database each, so each remembers its own runs.
  page.dataset.storage = `halfplane@${root}/.`;

  if ("drawnAhead" in page.dataset) {
    const query = new URLSearchParams(location.search);
    const asked = Array.from(query.keys()).filter((name) => !TRACKING.test(name));
    if (asked.length) page.dataset.standsIn = asked.every((name) => HARMLESS.test(name)) ? "roughly" : "wrongly";
    if (/^(1|true)$/.test(query.get("embed") || "")) document.body.classList.add("embedded");
  }
  const notice = /** @type {HTMLElement} */ (document.getElementById("engine"));
  if (obstacle()) notice.dataset.obstacle = obstacle();
})();
