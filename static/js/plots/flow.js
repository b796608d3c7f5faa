// Moves the flow's numbers along its edges. The server has drawn them all, and says in which phase each one travels.
import { on } from "../lib/events.js";
import { mayMove } from "./motion.js";

const PHASE = 1900;
/** The share of a phase for which its numbers travel. In the rest, they arrive. */
const TRAVEL = 0.75;
/** A figure that reaches only into this share of the screen, at its foot, is not yet being looked at. */
const FOOT = 0.3;

/** @type {(figure: Element, selector: string) => (HTMLElement | SVGElement)[]} */
const all = (figure, selector) => /** @type {HTMLElement[]} */ ([...figure.querySelectorAll(selector)]);

/** @param {Element} token @param {number} delay */
function travel(token, delay) {
  const [start, stop, end] = JSON.parse(token.parentElement?.dataset.way ?? "");
  const at = (/** @type {number} */ along) => `translate(${along}%, ${start + (along / 100) * (end - start)}%)`;
  const [from, to] = token.matches(".backward") ? [100, 0] : [0, 100];
  const timing = { delay, duration: TRAVEL * PHASE };
  // It rests at the weight, and leaves as the product.
  token.animate(
    {
      transform: [from, stop, stop, token.matches(".meeting") ? stop : to].map(at),
      offset: [0, 0.42, 0.58, 1],
      easing: "ease-in-out",
    },
    timing,
  );
  token.animate({ opacity: [0, 1, 1, 0], offset: [0, 0.06, 0.94, 1] }, timing);
  const [value, product] = token.querySelectorAll("g");
  if (!product) return;
  value?.animate({ opacity: [1, 1, 0, 0], offset: [0, 0.44, 0.5, 1] }, timing);
  product.animate({ opacity: [0, 0, 1, 1], offset: [0, 0.5, 0.56, 1] }, timing);
}

/** From the phase `first` to the one that the figure shows. @param {HTMLElement} figure @param {number} first */
function play(figure, first) {
  for (const animation of figure.getAnimations({ subtree: true })) animation.cancel();
  if (!mayMove()) return;
  const delayOf = (/** @type {string | undefined} */ phase) => (Number(phase) - first) * PHASE;
  for (const token of all(figure, ".token")) {
    if (delayOf(token.dataset.phase) >= 0) travel(token, delayOf(token.dataset.phase));
  }
  // Whoever stops at an edge wants to read the numbers at both its ends.
  if (figure.matches(".has-chosen")) return;
  for (const number of all(figure, "[data-arrives], [data-leaves]")) {
    const { arrives, leaves } = number.dataset;
    const delay = delayOf(arrives ?? leaves);
    if (delay < 0) continue;
    const wait = TRAVEL * PHASE + (number.matches(".forward") ? 150 : -100);
    number.animate({ opacity: arrives ? [0, 1] : [1, 0] }, { delay: delay + wait, duration: 250, fill: "backwards" });
  }
}

/** The latest phase in which something travels: at one edge, that may be an earlier one. @param {HTMLElement} figure */
const latestPhase = (figure) => Math.max(0, ...all(figure, ".token").map((token) => Number(token.dataset.phase)));

const earliestPhase = (/** @type {HTMLElement} */ figure) =>
  Math.min(...all(figure, ".token").map((token) => Number(token.dataset.phase)));

/** @returns {() => void} To be called when the figure may have been redrawn, unless that was a run's frame. */
export function startFlow() {
  const figure = () => /** @type {HTMLElement | null} */ (document.querySelector(".flow"));
  /** @type {string | undefined} */
  let played;
  let first = 0;
  // On a phone the figure is below a lesson's text, so it waits until its reader gets there.
  const sight = new IntersectionObserver(
    (entries) => {
      const shown = figure();
      if (!shown || !entries.some((entry) => entry.isIntersecting)) return;
      sight.disconnect();
      play(shown, first);
    },
    { rootMargin: `0px 0px -${100 * FOOT}%` },
  );

  function playIfNew() {
    const shown = figure();
    if (shown?.dataset.showing === played) return;
    const isOpening = !played && !shown?.matches(".has-chosen");
    played = shown?.dataset.showing;
    if (!shown) return;
    // A figure opens with the whole of its sweep, forward or back.
    const [phase, turn] = [Number(shown.dataset.phase), Number(shown.dataset.turn)];
    first = !isOpening ? latestPhase(shown) : phase > turn ? Math.max(turn + 1, phase - 1) : Math.max(0, phase - 1);
    sight.disconnect();
    if (shown.getBoundingClientRect().top < (1 - FOOT) * innerHeight) play(shown, first);
    else sight.observe(shown);
  }

  document.addEventListener("click", ({ target }) => {
    const shown = figure();
    if (shown && target instanceof Element && target.closest("#flow-replay")) play(shown, earliestPhase(shown));
  });
  on("frame", ({ settled }) => settled && playIfNew());
  playIfNew();
  return playIfNew;
}
