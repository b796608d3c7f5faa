// Flat out, a frame trains for whatever time its drawing, saving and journey leave, on this machine and this network.

/** A little longer than a frame of the display, which gives 51 pictures a second. */
const FRAME_SECONDS = 0.0195;
/** One late reply moves it only this share of the way. */
const GAIN = 0.3;

export const FIRST_SECONDS = 0.012;

/**
 * How long the next frames may train. Where the rest takes over half of a frame, pictures give way to training.
 * @param {number} seconds How long the last ones could.
 * @param {number} milliseconds What each of them took in all, or 0 if that is not known.
 */
export function secondsAfter(seconds, milliseconds) {
  if (!milliseconds) return seconds;
  const rest = Math.max(milliseconds / 1000 - seconds, 0);
  const wanted = Math.max(FRAME_SECONDS - rest, Math.min(rest, FRAME_SECONDS));
  return seconds + GAIN * (wanted - seconds);
}
