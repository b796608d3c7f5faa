"""Going through a step as a student would, to find its mistakes before a class does."""

from collections.abc import Iterator

from app.lessons.actions import NO_DEADLINE, press, slider_value
from app.lessons.lesson import Text
from app.lessons.mistakes import LessonError, blaming
from app.lessons.stage import Stage
from app.runs.run import Run


def rehearse(stage: Stage) -> None:
    """Raises LessonError unless the figure builds, the solution passes, the start does not, and the claims hold."""
    step, script, start = stage.step, stage.step.script, stage.start
    for name in script.controls:
        if name in script.sliders:
            with blaming(step.place("sliders", name)):
                slider_value(start, script.sliders[name])
    for label in script.buttons:
        with blaming(step.place("buttons", label)):
            press(start.fork(), script, label, NO_DEADLINE)
    for formula in script.checks:
        _require(stage, formula, "The solution does not pass this check.", "checks", formula)
    if (verdict := stage.judge(start)) and verdict.state == "solved":
        raise LessonError(step.place("checks"), "The task is solved before the student has done anything.")
    if (verdict := stage.judge(stage.solved)) and verdict.state != "solved":
        raise LessonError(step.place("solution"), "The solution changes points that no control of this step can.")
    for index, claim in enumerate(script.claims):
        _require(stage, claim, f"The claim “{claim}” does not hold.", "claims", index)
    for text, run in texts_of(stage):
        stage.html(text, run)


def texts_of(stage: Stage) -> Iterator[tuple[Text, Run]]:
    """Each with a run that its figures may be taken from."""
    step = stage.step
    for text in (step.prose, step.question, *(text for one in step.choices for text in (one.text, one.hint))):
        yield text, stage.start
    for formula, hint in step.script.checks.items():
        yield Text(hint, step.place("checks", formula)), stage.solved
    yield step.answer, stage.solved
    if step.recap:
        yield step.recap, stage.start


def _require(stage: Stage, formula: str, complaint: str, *route: str | int) -> None:
    place = stage.step.place(*route)
    with blaming(place):
        holds = stage.evaluate(formula, stage.solved)
    if not holds:
        raise LessonError(place, complaint)
