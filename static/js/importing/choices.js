// What the user has said about a file. The rest stays a guess, with its notes.

const OF_THE_LABEL = ["task", "classes", "positive", "target_scale"];
const OF_THE_COLUMNS = ["label", "tick", "untick", "only_ticked", ...OF_THE_LABEL];
/** The choices that lose their meaning when another changes. @type {Record<string, string[]>} */
const DEPENDENTS = {
  sheet: ["header", "skip", "picture", "held_out", ...OF_THE_COLUMNS],
  examples: ["sheet", "picture", ...OF_THE_COLUMNS],
  ...Object.fromEntries(["header", "skip", "separator"].map((name) => [name, OF_THE_COLUMNS])),
  ...Object.fromEntries(["task", "na", "case"].map((name) => [name, ["classes", "positive"]])),
  encoding: ["label", ...OF_THE_LABEL],
  label: OF_THE_LABEL,
  only_ticked: ["tick", "untick"],
};

/**
 * @param {[string, string][]} choices
 * @param {HTMLInputElement | HTMLButtonElement} control One that has just been changed or pressed.
 * @returns {[string, string][]}
 */
export function withChoice(choices, control) {
  const { name, value } = control;
  const isTicked = "checked" in control && control.checked;
  if (name === "tick") {
    const others = choices.filter(([list, column]) => !(["tick", "untick"].includes(list) && column === value));
    return [...others, [isTicked ? "tick" : "untick", value]];
  }
  const kept = choices.filter(([other]) => other !== name && !DEPENDENTS[name]?.includes(other));
  if (control.type === "button") return [...kept, [name, value]];
  if (name === "scale" || name === "target_scale") return [...kept, [name, String(isTicked)]];
  // An empty value would mean "guess", and a lone comma is a list of nothing.
  const chosen = new FormData(control.form ?? undefined).getAll(name).filter(Boolean).join(",");
  return [...kept, [name, name === "classes" ? chosen || "," : chosen]];
}
