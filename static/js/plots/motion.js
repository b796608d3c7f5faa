// A figure is always complete without its motion, so there is none for those who ask for less, nor during Play.

export const mayMove = () =>
  !document.body.classList.contains("playing") && !matchMedia("(prefers-reduced-motion: reduce)").matches;
