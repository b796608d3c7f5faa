// Starts Swagger UI, which its own script has put on `window`.

const { SwaggerUIBundle } = /** @type {{SwaggerUIBundle: (options: object) => void}} */ (
  /** @type {unknown} */ (window)
);
const place = /** @type {HTMLElement} */ (document.getElementById("api-docs"));

document.documentElement.classList.toggle("dark-mode", matchMedia("(prefers-color-scheme: dark)").matches);
SwaggerUIBundle({
  domNode: place,
  url: place.dataset.document,
  deepLinking: true,
  tryItOutEnabled: true,
  defaultModelsExpandDepth: 0,
  // Its default sends the document's address to a validator on the internet.
  validatorUrl: null,
});
