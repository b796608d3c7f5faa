// The joining page.
import { byId } from "../lib/dialogs.js";
import { exchangeOf } from "../lib/exchanges.js";
import { refusalIn } from "../lib/network.js";
import { enterClass } from "./entrance.js";

const [code, nickname] = /** @type {HTMLInputElement[]} */ (["join-code", "join-nickname"].map(byId));

byId("join").addEventListener("htmx:after:request", (event) => {
  const exchange = exchangeOf(event);
  if (exchange.response.status < 400) return enterClass(exchange);
  const field = refusalIn(exchange).field === "nickname" ? nickname : code;
  field.setAttribute("aria-invalid", "true");
  field.focus();
});

byId("join").addEventListener("input", () => {
  byId("join-problem").hidden = true;
  for (const field of [code, nickname]) field.removeAttribute("aria-invalid");
});

code.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || nickname.value) return;
  event.preventDefault();
  nickname.focus();
});
