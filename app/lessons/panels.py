"""The panels that a lesson step has besides the playground's."""

from app.lessons.figures import FIGURES
from app.lessons.stage import Stage
from app.playground.controls import CONTROLS
from app.playground.frames import Panel
from app.playground.panels import settings_key
from app.playground.scene import Scene


def _text(scene: Scene) -> object:
    stage = scene.stage
    return isinstance(stage, Stage) and (stage.step.place(), stage.step.edition)


def _figure(scene: Scene) -> object:
    return scene.now.parts, scene.run.timeline.last_edit.progress, scene.view, scene.is_playing, _text(scene)


def _verdict(scene: Scene) -> object:
    return _figure(scene), scene.run.head.tick


LESSON_PANELS = {
    "lesson-question": Panel("lessons/question.html", lambda scene: (scene.view.answer, _text(scene))),
    "lesson-verdict": Panel("lessons/verdict.html", _verdict, slow=True, judges=True),
    "lesson-buttons": Panel("lessons/buttons.html", lambda scene: (scene.now.settings, _text(scene))),
    "lesson-marks": Panel("lessons/marks.html", lambda scene: (scene.now.settings, scene.plane.axes, _text(scene))),
    "lesson-sliders": Panel("lessons/sliders.html", _figure),
    **{f"lesson-{name}": Panel("lessons/figure.html", _figure) for name in FIGURES},
    **{field: Panel("playground/one_control.html", settings_key) for field in CONTROLS},
}
