// Requests and replies as plain values, which can pass between a page, a worker and Python.
import { MAY_MOVE } from "./build.js";

const WITHOUT_BODY = [204, 205, 304];

/**
 * @typedef {{method: string, url: string, headers: [string, string][], body: ArrayBuffer, mayMove: boolean}} Asked
 * @typedef {{status: number, headers: [string, string][], body: Uint8Array<ArrayBuffer>}} Answered
 */

/** @param {Request} request @returns {Promise<Asked>} */
export async function askedBy(request) {
  const body = await request.arrayBuffer();
  const headers = new Map([...request.headers, ["content-length", String(body.byteLength)]]);
  headers.delete("accept-encoding");
  return {
    method: request.method,
    url: request.url,
    headers: [...headers],
    body,
    mayMove: request.headers.has(MAY_MOVE),
  };
}

/** @param {Answered} answered @param {string} url The request's. */
export function responseOf({ status, headers, body }, url) {
  const response = new Response(WITHOUT_BODY.includes(status) ? null : body, { status, headers });
  const next = response.headers.get("Location");
  if (next) response.headers.set("Location", new URL(next, url).href);
  return response;
}

/** @type {(status: number, field: string, cause: string) => Answered} */
export const refusal = (status, field, cause) => ({
  status,
  headers: [
    ["Content-Type", "application/json"],
    ["X-Halfplane", "1"],
  ],
  body: new TextEncoder().encode(JSON.stringify({ detail: `${field}: ${cause}`, field, cause })),
});
