// The page's run changes under it, so an hx- address says `:run`, which is filled in as the request leaves.
// With `hx-config="settled:true"` it leaves only once every command that the user has given is answered.
import { at } from "../lib/exchanges.js";
import { currentRun, whenIdle } from "./session.js";

export function startAddresses() {
  at(document, "before:request", (exchange) => {
    const { fetch, request } = exchange;
    exchange.fetch = async (url, options) => {
      if (request.settled) await whenIdle();
      return fetch(url.replace("/:run", `/${currentRun()}`), options);
    };
  });
}
