// Giving this tab its seat in a class that the key leads or has joined, and going to where the class is.
import { root } from "../lib/identity.js";
import { leaveFor } from "../lib/navigation.js";
import { copiesIn, noteCopy } from "../lib/places.js";
import { keepSeat } from "../lib/seat.js";
import { showProblem } from "../lib/toast.js";

/** @param {{text: string, sourceElement: Element}} exchange One that the server has answered with an `Entrance`. */
export function enterClass({ text, sourceElement }) {
  const { state, student: me } = JSON.parse(text);
  const { code, run, page, url } = state;
  const student = me ? { id: me.id, nickname: me.nickname } : undefined;
  if (!keepSeat({ code, student, isFollowing: Boolean(me), sentTo: { run, page } }))
    return showProblem(
      "This browser is blocking site data, which a class needs. Allow it and try again.",
      sourceElement,
    );
  // On another machine only the server knows their copy, and after a removal only the browser does.
  const known = copiesIn(code).find((copy) => !me?.run || copy.run === me.run);
  const copy = known ?? (me?.run && { run: me.run, url: `${root}/work/runs/${me.run}` });
  if (me && copy) noteCopy(code, copy);
  leaveFor(url);
}
