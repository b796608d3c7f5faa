"""The playground's own panels, and what each one's key is made of."""

from threading import Lock

from cachetools import LRUCache, cached

from app.playground.frames import Panel
from app.playground.scene import Scene
from app.plots.naming import is_single_unit

# The stylesheets that panels need, wherever they are shown.
PANEL_STYLES = (
    "theme",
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


def position_key(scene: Scene) -> object:
    return scene.now.parts


def whole_key(scene: Scene) -> object:
    return (
        scene.now.parts,
        scene.run.timeline.last_edit.progress,
        scene.run.timeline.edit_just_ended,
        scene.run.head.ghost,
        tuple(value for name, value in vars(scene.view).items() if name != "drawing"),
    )


def _with_the_past(scene: Scene) -> object:
    return whole_key(scene), [mark for mark in scene.run.timeline.marks if mark.is_edit and mark.step <= scene.now.step]


def _diagram(scene: Scene) -> object:
    return whole_key(scene), scene.view.drawing


def shape_key(scene: Scene) -> object:
    plan = scene.plan
    return plan.network, plan.features, plan.dataset.columns, plan.dataset.classes, plan.image, plan.pixels_by_columns


def settings_key(scene: Scene) -> object:
    """Adding a point changes no control but, now and then, the share held out or a default rate."""
    plan, examples = scene.plan, scene.plan.task.examples
    share = plan.settings.data.validation or (examples.validation_count and examples.training_count)
    return (
        scene.now.settings,
        shape_key(scene),
        plan.recipe,
        share,
        bool(examples.validation_count),
        plan.task.batch_size > 1,
    )


def _points(scene: Scene) -> object:
    view = scene.view
    moving = _points_move(scene) and (position_key(scene), view.space, view.space_axes)
    return scene.now.dataset, view.axes, view.projection, moving


def _points_move(scene: Scene) -> bool:
    return scene.view.space is not None or scene.view.projection == "weights"


@cached(LRUCache(1000), key=_points, lock=Lock())
def _older_input_points(scene: Scene) -> object:
    return scene.plane.older_points_source


def _older_points(scene: Scene) -> object:
    return _points(scene) if _points_move(scene) else _older_input_points(scene)


def _diagram_frame(scene: Scene) -> object:
    return shape_key(scene), scene.view.unit, scene.view.weight, scene.view.threshold


def _diagram_controls(scene: Scene) -> object:
    """Features are pictured over the plane's window, from the scaled inputs."""
    window, dataset = scene.plane.window, scene.plan.dataset
    pictured = window.low, window.span, dataset.mean, dataset.deviation
    return _diagram_frame(scene), scene.view.axes, [values.tobytes() for values in pictured]


def _legend(scene: Scene) -> object:
    plan = scene.plan
    return shape_key(scene), bool(plan.task.examples.validation_count), plan.recipe.keep, scene.view.space


def _layout(scene: Scene) -> object:
    return is_single_unit(scene.plan), scene.has_long_working, scene.view.large, scene.plan.image and scene.view.shows


def _view_options(scene: Scene) -> object:
    view = scene.view
    return (
        shape_key(scene),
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


def status_key(scene: Scene) -> object:
    run = scene.run
    return (
        position_key(scene),
        run.timeline.last_edit.progress,
        bool(run.head.undo),
        run.timeline.next_edit(scene.now.step),
        run.head.hand_set,
    )


PLAYGROUND_PANELS = {
    "status": Panel("playground/status.html", status_key, secondary=True),
    "counters": Panel("playground/counters.html", position_key),
    "plane-field": Panel("plots/plane_field.html", lambda scene: (whole_key(scene), scene.rough)),
    "plane-points": Panel("plots/plane_points.html", _older_points),
    "plane-newest": Panel("plots/plane_newest.html", _points),
    "plane-marks": Panel("plots/plane_marks.html", whole_key),
    "tools": Panel(
        "playground/tools.html", lambda scene: (scene.plan.dataset.classes, len(scene.plan.dataset.columns))
    ),
    "view-options": Panel("playground/view_options.html", _view_options),
    "plane-key": Panel("playground/key.html", _legend),
    "layout": Panel("playground/layout.html", _layout),
    "diagram-frame": Panel("plots/diagram_frame.html", _diagram_controls),
    "diagram-live": Panel("plots/diagram_live.html", _diagram, secondary=True),
    "flow": Panel("plots/flow/walk.html", lambda scene: scene.is_walking and whole_key(scene), slow=True),
    "detail": Panel("playground/detail.html", _with_the_past, slow=True),
    "arithmetic": Panel("playground/arithmetic.html", whole_key, slow=True),
    "steps": Panel("playground/steps.html", _with_the_past, slow=True),
    "weights": Panel("playground/weights.html", whole_key, slow=True),
    "layers": Panel("playground/layers.html", whole_key, slow=True),
    "scores": Panel("playground/scores.html", lambda scene: (position_key(scene), scene.view.cell), slow=True),
    "curves": Panel(
        "playground/curves.html",
        lambda scene: (whole_key(scene), scene.run.timeline.as_recorded.history),
        secondary=True,
    ),
    "curve-options": Panel(
        "playground/curve_options.html", lambda scene: (scene.view.log_loss, scene.view.log_time, scene.view.norm)
    ),
    "scrubber": Panel("playground/scrubber.html", _timeline, slow=True),
    "presets": Panel("playground/presets.html", lambda scene: scene.plan.settings.data.name),
    "data-controls": Panel("playground/data_controls.html", settings_key),
    "model-controls": Panel(
        "playground/model_controls.html", lambda scene: (settings_key(scene), scene.view.threshold)
    ),
    "training-controls": Panel("playground/training_controls.html", settings_key),
}
# Without its controls, for lessons and recordings.
PLAIN_DIAGRAM_PANELS = {
    "plain-diagram-frame": Panel("plots/diagram_frame.html", _diagram_frame),
    "plain-diagram-live": Panel("plots/diagram_live.html", _diagram, secondary=True),
}
