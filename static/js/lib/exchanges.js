// What every htmx request gets: the browser's key, another try where that is safe, and never a proxy's page.
// A hidden tab does not poll. Neither JSON nor a refusal is swapped in. A refusal's cause goes to the first
// `[data-refusal]` in the nearest `[data-exchange]`, or else to a toast beside the control.
import { once, persist, refusalInWords } from "./network.js";
import { showProblem } from "./toast.js";

/**
 * @typedef {object} Exchange The part of htmx's context that is used here.
 * @property {HTMLElement} sourceElement
 * @property {Event} [sourceEvent]
 * @property {Element} target
 * @property {RequestInit & Config & {action: string, headers: Record<string, string>, abort(): void}} request
 * @property {(url: string, request: RequestInit) => Promise<Response>} fetch
 * @property {{status: number, headers: Headers, raw: Response}} response
 * @property {string} text
 * @typedef {{timeout?: number, retry?: boolean, settled?: boolean, unbidden?: boolean}} Config What `hx-config` may say.
 */

/** @type {(event: Event) => Exchange} */
export const exchangeOf = (event) => /** @type {CustomEvent} */ (event).detail.ctx;

/**
 * Have a say in an exchange that a template declares.
 * @param {EventTarget} holder The element that asks, or one around it.
 * @param {string} stage Such as "before:swap", for htmx's event of that name.
 * @param {(exchange: Exchange, detail: {tasks: unknown[]}) => unknown} listener False calls the exchange off.
 */
export function at(holder, stage, listener) {
  holder.addEventListener(`htmx:${stage}`, (event) => {
    if (listener(exchangeOf(event), /** @type {CustomEvent} */ (event).detail) === false) event.preventDefault();
  });
}

/** A GET is sent until it is answered, and anything else once. `hx-config="retry:…"` says otherwise. @param {Event} event */
function prepare(event) {
  const exchange = exchangeOf(event);
  if (exchange.sourceEvent?.type === "every" && document.hidden) return event.preventDefault();
  const { retry = exchange.request.method === "GET", unbidden } = exchange.request;
  exchange.request.timeout = 0;
  exchange.request.headers.Accept = "*/*"; // So that a refusal comes as JSON, and not as a page.
  exchange.fetch = async (url, { method, headers, body, signal }) => {
    const { response, text } = await (retry ? persist : once)(url, { method, headers, body, signal, unbidden });
    return new Response(text || null, response);
  };
}

/** @param {Event} event */
function explain(event) {
  const { sourceElement, response, text } = exchangeOf(event);
  const cause = response.status < 400 ? "" : refusalInWords({ text });
  const note = sourceElement.closest("[data-exchange]")?.querySelector("[data-refusal]");
  if (note instanceof HTMLElement) Object.assign(note, { textContent: cause, hidden: !cause });
  else if (cause) showProblem(cause, sourceElement);
  if (cause || response.headers.get("Content-Type")?.includes("json")) event.preventDefault();
}

export function guardExchanges() {
  document.addEventListener("htmx:config:request", prepare);
  document.addEventListener("htmx:after:request", explain);
}
