// htmx is loaded by base.html. This gives the part of it that our scripts call a name and a type.

/**
 * @type {{
 *   swap(context: object): Promise<void>,
 *   ajax(verb: string, path: string, options?: object): Promise<void>,
 *   process(element: Element): void,
 * }}
 */
export const htmx = Reflect.get(window, "htmx");
