/**
 * Look now, and again after each pause. A tab that is hidden rests until it is seen again.
 * @param {() => number | null | Promise<number | null>} look It gives the pause in milliseconds, or null to stop.
 */
export async function poll(look) {
  if (document.hidden) return document.addEventListener("visibilitychange", () => poll(look), { once: true });
  const pause = await look();
  if (pause !== null) setTimeout(poll, pause, look);
}
