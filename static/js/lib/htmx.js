// htmx is loaded by base.html. This gives the part of it that our scripts call a name and a type.

/**
 * @type {{
 *   swap(context: object): Promise<void>,
 *   ajax(verb: string, path: string, options?: object): Promise<void>,
 *   registerExtension(name: string, hooks: object): void,
 *   process(element: Element): void,
 *   trigger(element: Element, name: string, detail?: object, bubbles?: boolean): boolean,
 * }}
 */
export const htmx = Reflect.get(globalThis, "htmx");

/** For `hx-trigger="refresh"`. htmx starts late, and may not have met it yet. @param {Element} element */
export function refresh(element) {
  htmx.process(element);
  htmx.trigger(element, "refresh", {}, false);
}
