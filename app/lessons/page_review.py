"""A step's review, with what only the page knows: which figures can be drawn, and which controls apply."""

from collections.abc import Iterator

import numpy as np

from app.lessons import review
from app.lessons.actions import NO_DEADLINE, press
from app.lessons.figures import FIGURES, marks_on
from app.lessons.mistakes import FORMULA_ERRORS, LessonError
from app.lessons.schema import SETTINGS
from app.lessons.stage import Stage
from app.playground.controls import CONTROLS
from app.playground.scene import Scene
from app.runs.run import Run


def review_step(stage: Stage) -> Iterator[LessonError]:
    yield from review.review(stage)
    step, script = stage.step, stage.step.script
    for field, names, run in (("show", script.show, stage.start), ("reveal", script.reveal, stage.solved)):
        for index, name in enumerate(names):
            if name in FIGURES and not _can_be_drawn(name, run):
                cause = f"The figure “{name}” cannot be drawn for this data and model."
                yield LessonError(step.place(field, index), cause)
    if script.marks and not (
        "plane" in script.show and len(marks_on(Scene(stage.start), script.marks)) == len(script.marks)
    ):
        yield LessonError(
            step.place("marks"), "A mark needs the figure “plane” with two inputs, and a place inside it."
        )
    for index, control in enumerate(script.controls):
        if not any(_applies(control, stage, run) for run in _situations(stage)):
            cause = f"The control “{control}” does not apply to this step, so a student would not have it."
            yield LessonError(step.place("controls", index), cause)


def _can_be_drawn(name: str, run: Run) -> bool:
    try:
        with np.errstate(all="ignore"):
            return FIGURES[name].build(Scene(run)) not in (None, [])
    except FORMULA_ERRORS:
        return False


def _situations(stage: Stage) -> Iterator[Run]:
    """A control may come to apply only once something else has been chosen."""
    yield stage.start
    yield stage.solved
    for label in stage.step.script.buttons:
        run = stage.start.fork()
        press(run, stage.step.script, label, NO_DEADLINE)
        yield run


def _applies(name: str, stage: Stage, run: Run) -> bool:
    script = stage.step.script
    if name in script.sliders:
        return True
    if name in SETTINGS:
        return name in CONTROLS and bool(CONTROLS[name](run.plan))
    figures = {*script.show, *script.reveal}
    applies = {
        "transport": not run.plan.obstacle or bool({"points", "targets"} & set(script.controls)),
        "points": "plane" in figures,
        "line": "plane" in figures and Scene(run).plane.line_handles is not None,
        "targets": "table" in figures and len(run.plan.dataset.classes) == 2,
    }
    return applies[name]
