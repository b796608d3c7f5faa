// The one place that names the vendored file, and the part of it that our scripts call.
import library from "../vendor/htmx.js";

/** @type {{swap(context: object): Promise<void>, ajax(verb: string, path: string, options?: object): Promise<void>, process(element: Element): void}} */
export const htmx = library;
