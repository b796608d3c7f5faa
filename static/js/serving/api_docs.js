// Starts Swagger UI, which its own script has put on `window`.
export {};

const { SwaggerUIBundle } = /** @type {{SwaggerUIBundle: (options: object) => void}} */ (
  /** @type {unknown} */ (window)
);
const place = /** @type {HTMLElement} */ (document.getElementById("api-docs"));
const page = document.documentElement;
const prefersDark = matchMedia("(prefers-color-scheme: dark)");

function followTheTheme() {
  page.classList.toggle("dark-mode", page.dataset.theme ? page.dataset.theme === "dark" : prefersDark.matches);
}

followTheTheme();
prefersDark.addEventListener("change", followTheTheme);
new MutationObserver(followTheTheme).observe(page, { attributeFilter: ["data-theme"] });

SwaggerUIBundle({
  domNode: place,
  url: place.dataset.document,
  deepLinking: true,
  tryItOutEnabled: true,
  defaultModelsExpandDepth: 0,
  // Its default sends the document's address to a validator on the internet.
  validatorUrl: null,
});
