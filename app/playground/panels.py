"""The pieces that a page is made of. Each has a template, and a key that changes whenever its picture would.

A key is made only of contents and their hashes, so equal keys mean equal HTML on any run. That lets a frame leave out
what the page already shows, and lets everyone who follows a run share one rendering.
"""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from threading import Lock

from cachetools import LRUCache, cached

from app.lessons.figures import FIGURES
from app.playground.controls import CONTROLS
from app.playground.scene import Scene
from app.plots.arithmetic import is_single_unit

# The stylesheets that panels need, wherever they are shown.
PANEL_STYLES = (
    "base",
    "plots/shapes",
    "plots/charts",
    "plots/diagram",
    "run/controls",
    "run/plane",
    "run/working",
    "images/tiles",
    "run/curves",
)


@dataclass(frozen=True)
class Panel:
    template: str  # Rendered with `scene`, `root` and `name`.
    key: Callable[[Scene], object]  # Its repr is hashed.
    slow: bool = False  # Too detailed to read at speed, so during Play it is redrawn only a few times a second.
    secondary: bool = False  # Left out of most of Play's frames, so that the plane keeps moving.


def _position(scene: Scene) -> object:
    return scene.now.parts


def _all_of_it(scene: Scene) -> object:
    return (
        scene.now.parts,
        scene.run.timeline.last_edit.progress,
        scene.run.timeline.edit_just_ended,
        scene.run.head.ghost,
        tuple(value for name, value in vars(scene.view).items() if name != "drawing"),
    )


def _with_the_past(scene: Scene) -> object:
    return _all_of_it(scene), [
        mark for mark in scene.run.timeline.marks if mark.is_edit and mark.step <= scene.now.step
    ]


def _diagram(scene: Scene) -> object:
    return _all_of_it(scene), scene.view.drawing


def _gallery(scene: Scene) -> object:
    return scene.view.shows == "gallery" and _all_of_it(scene)


def _reading(scene: Scene) -> object:
    view = scene.view
    return view.drawing, view.shows == "pad" and (_position(scene), view.picture)


def _shape(scene: Scene) -> object:
    plan = scene.plan
    return plan.network, plan.features, plan.dataset.columns, plan.dataset.classes, plan.image, plan.pixels_by_columns


def _settings(scene: Scene) -> object:
    """Adding a point changes no control but, now and then, the share held out or a default rate."""
    plan, examples = scene.plan, scene.plan.task.examples
    share = plan.settings.data.validation or (examples.validation_count and examples.training_count)
    return (
        scene.now.settings,
        _shape(scene),
        plan.recipe,
        share,
        bool(examples.validation_count),
        plan.task.batch_size > 1,
    )


def _points(scene: Scene) -> object:
    view = scene.view
    moving = _points_move(scene) and (_position(scene), view.space, view.space_axes)
    return scene.now.dataset, view.axes, view.projection, moving


def _points_move(scene: Scene) -> bool:
    return scene.view.space is not None or scene.view.projection == "weights"


@cached(LRUCache(1000), key=_points, lock=Lock())
def _older_input_points(scene: Scene) -> object:
    return scene.plane.older_points_source


def _older_points(scene: Scene) -> object:
    return _points(scene) if _points_move(scene) else _older_input_points(scene)


def _diagram_frame(scene: Scene) -> object:
    return _shape(scene), scene.view.unit, scene.view.weight, scene.view.threshold


def _diagram_controls(scene: Scene) -> object:
    """Features are pictured over the plane's window."""
    window = scene.plane.window
    return _diagram_frame(scene), window.low.tobytes(), window.span.tobytes()


def _key(scene: Scene) -> object:
    plan = scene.plan
    return _shape(scene), bool(plan.task.examples.validation_count), plan.recipe.keep, scene.view.space


def _layout(scene: Scene) -> object:
    return is_single_unit(scene.plan), scene.has_long_working, scene.view.large, scene.plan.image and scene.view.shows


def _view_options(scene: Scene) -> object:
    view = scene.view
    return (
        _shape(scene),
        view.shading,
        view.axes,
        view.projection,
        view.evidence,
        view.lines,
        view.space,
        view.space_axes,
        view.unit,
    )


def _timeline(scene: Scene) -> object:
    marks = scene.run.timeline.as_recorded.marks
    return scene.now.step, marks[0].step, marks[-1].step


def _status(scene: Scene) -> object:
    run = scene.run
    return (
        _position(scene),
        run.timeline.last_edit.progress,
        bool(run.head.undo),
        run.timeline.next_edit(scene.now.step),
        run.head.hand_set,
    )


def _lesson_text(scene: Scene) -> object:
    return scene.stage and (scene.stage.step.place(), scene.stage.step.edition)


def _lesson(scene: Scene) -> object:
    return scene.now.parts, scene.run.timeline.last_edit.progress, scene.view, _lesson_text(scene)


PLAYGROUND_PANELS = {
    "status": Panel("playground/status.html", _status, secondary=True),
    "counters": Panel("playground/counters.html", _position),
    "plane-field": Panel("plots/plane_field.html", lambda scene: (_all_of_it(scene), scene.rough)),
    "plane-points": Panel("plots/plane_points.html", _older_points),
    "plane-newest": Panel("plots/plane_newest.html", _points),
    "plane-marks": Panel("plots/plane_marks.html", _all_of_it),
    "tools": Panel(
        "playground/tools.html", lambda scene: (scene.plan.dataset.classes, len(scene.plan.dataset.columns))
    ),
    "view-options": Panel("playground/view_options.html", _view_options),
    "plane-key": Panel("playground/key.html", _key),
    "image-tabs": Panel("images/tabs.html", lambda scene: (_shape(scene), scene.view.shows)),
    "gallery": Panel("images/shown_gallery.html", _gallery, slow=True),
    "reading": Panel("images/reading.html", _reading),
    "layout": Panel("playground/layout.html", _layout),
    "diagram-frame": Panel("plots/diagram_frame.html", _diagram_controls),
    "diagram-live": Panel("plots/diagram_live.html", _diagram, secondary=True),
    "detail": Panel("playground/detail.html", _with_the_past, slow=True),
    "arithmetic": Panel("playground/arithmetic.html", _all_of_it, slow=True),
    "steps": Panel("playground/steps.html", _with_the_past, slow=True),
    "weights": Panel("playground/weights.html", _all_of_it, slow=True),
    "layers": Panel("playground/layers.html", _all_of_it, slow=True),
    "scores": Panel("playground/scores.html", lambda scene: (_position(scene), scene.view.cell), slow=True),
    "curves": Panel(
        "playground/curves.html",
        lambda scene: (_all_of_it(scene), scene.run.timeline.as_recorded.history),
        secondary=True,
    ),
    "curve-options": Panel(
        "playground/curve_options.html", lambda scene: (scene.view.log_loss, scene.view.log_time, scene.view.norm)
    ),
    "scrubber": Panel("playground/scrubber.html", _timeline, slow=True),
    "presets": Panel("playground/presets.html", lambda scene: scene.plan.settings.data.name),
    "data-controls": Panel("playground/data_controls.html", _settings),
    "model-controls": Panel("playground/model_controls.html", lambda scene: (_settings(scene), scene.view.threshold)),
    "training-controls": Panel("playground/training_controls.html", _settings),
}
LESSON_PANELS = {
    "plain-diagram-frame": Panel("plots/diagram_frame.html", _diagram_frame),
    "plain-diagram-live": Panel("plots/diagram_live.html", _diagram, secondary=True),
    "lesson-question": Panel("lessons/question.html", lambda scene: (scene.view.answer, _lesson_text(scene))),
    "lesson-verdict": Panel("lessons/verdict.html", lambda scene: (_lesson(scene), scene.run.head.tick), slow=True),
    "lesson-buttons": Panel("lessons/buttons.html", lambda scene: (scene.now.settings, _lesson_text(scene))),
    "lesson-sliders": Panel("lessons/sliders.html", _lesson),
    **{f"lesson-{name}": Panel("lessons/figure.html", _lesson) for name in FIGURES},
    **{field: Panel("playground/one_control.html", _settings) for field in CONTROLS},
}
PANELS = PLAYGROUND_PANELS | LESSON_PANELS | {"verdict": Panel("exports/recording/verdict.html", _status)}


def key_of(scene: Scene, name: str) -> str:
    return hashlib.blake2b(repr(PANELS[name].key(scene)).encode(), digest_size=6).hexdigest()
