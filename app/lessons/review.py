"""What would let a student down in a step that works: a solution out of reach, or text that reads wrongly."""

from collections.abc import Iterator

from app.base.numerals import show
from app.lessons.actions import slider_value
from app.lessons.formulas import flaw_in
from app.lessons.mistakes import LessonError
from app.lessons.prose import figures_in, latex_flaws
from app.lessons.schema import Action, Span
from app.lessons.stage import Stage
from app.lessons.text_review import plain_text_flaws, stray_markup
from app.lessons.validation import texts_of

# Weights can be typed or dragged in these, with no control.
_EDITABLE_FIGURES = {"plane", "diagram", "weights"}


def review(stage: Stage) -> Iterator[LessonError]:
    step = stage.step
    if step.kind == "task":
        yield from _out_of_reach(stage)
    answer = next((action.answer for action in step.script.solution if action.answer is not None), None)
    if step.script.dial and answer is not None and (cause := _why_unreachable(answer, step.script.dial.range)):
        yield LessonError(step.place("dial"), f"The dial cannot reach the solution's {show(answer)}: {cause}.")
    for text, run in texts_of(stage):
        for formula, place in figures_in(text):
            if flaw := flaw_in(formula, stage.evaluate(formula, run)):
                yield LessonError(place, flaw)
        yield from latex_flaws(text)
        yield from stray_markup(text)
    yield from plain_text_flaws(step)
    for comment in step.comments:
        cause = f"“{comment.source}” is left out, because in YAML a # begins a comment. Put the whole text in quotes."
        yield LessonError(comment.place, cause)
    for choice in step.choices:
        if choice.is_right and choice.hint.source:
            cause = "This is never shown, because only a wrong choice has a hint. Move it under “### Answer”."
            yield LessonError(choice.hint.place, cause)


def _out_of_reach(stage: Stage) -> Iterator[LessonError]:
    step, script = stage.step, stage.step.script
    done_by_buttons = [action for actions in script.buttons.values() for action in actions]
    for action in script.solution:
        for deed, control in _controls_needed(stage, action, done_by_buttons):
            place = step.place("controls" if script.controls else "solution")
            yield LessonError(place, f"The solution {deed}, but a student cannot. Add “{control}” to `controls`.")
    slid = {name: value for action in script.solution for name, value in action.slide.items()}
    if any(action.weights for action in script.solution) and not script.buttons:
        if set(script.controls) <= script.sliders.keys():
            slid = {name: slider_value(stage.solved, script.sliders[name]) for name in script.controls}
        changed = (
            stage.start.plan.network == stage.solved.plan.network
            and ((stage.start.progress.params != stage.solved.progress.params) & stage.weights_without_a_slider).any()
        )
        if changed and (slid or not _EDITABLE_FIGURES & set(script.show)):
            yield LessonError(step.place("solution"), "The solution sets a weight that no slider in `controls` does.")
    for name, value in slid.items():
        if cause := _why_unreachable(value, script.sliders[name].range):
            message = f"The slider “{name}” cannot reach the solution's {show(value)}: {cause}."
            yield LessonError(step.place("sliders", name), message)


def _controls_needed(stage: Stage, action: Action, by_buttons: list[Action]) -> Iterator[tuple[str, str]]:
    """What the action does that neither a control nor a button can, and the control that would."""
    controls = stage.step.script.controls
    for name in action.slide:
        if name not in controls and not any(name in other.slide or other.weights for other in by_buttons):
            yield f"moves the slider “{name}”", name
    for name in action.set:
        if name not in controls and not any(name in other.set for other in by_buttons):
            yield f"changes {name}", name
    if _trains(action) and "transport" not in controls and not any(map(_trains, by_buttons)):
        yield "trains", "transport"
    if (action.add or action.move) and "points" not in controls and not any(o.add or o.move for o in by_buttons):
        yield "edits the points", "points"
    if action.flip and not {"points", "targets"} & set(controls) and not any(other.flip for other in by_buttons):
        yield "flips a target", "targets"


def _trains(action: Action) -> bool:
    return bool(action.examples or action.mistakes or action.epochs or action.seek)


def _why_unreachable(value: float, span: Span) -> str | None:
    lowest, highest, step = span
    if not lowest - 1e-9 <= value <= highest + 1e-9:
        return f"it goes from {show(lowest)} to {show(highest)}"
    notches = (value - lowest) / step
    return f"it moves from {show(lowest)} in steps of {show(step)}" if abs(notches - round(notches)) > 1e-6 else None
