"""The pieces that a page is made of. Each has a template, and a key that changes whenever its picture would.

A key is made only of contents and their hashes, so equal keys mean equal HTML on any run. That lets a frame leave out
what the page already shows, and lets everyone who follows a run share one rendering.
"""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from threading import Lock

import numpy as np
from cachetools import LRUCache, cached
from markupsafe import Markup

from app.data.builtin import BUILTINS
from app.plots import arithmetic, formulas, layout, paths, phases
from app.plots.diagram import weight_kind
from app.plots.tiles import tile
from app.plots.weight_bars import weight_bars
from app.web.controls import CONTROLS, control_for
from app.web.rendering import environment, render
from app.web.scene import Scene

_RENDERED_CHARACTERS = 12_000_000
_rendered: LRUCache[tuple[str, str, str], Markup] = LRUCache(_RENDERED_CHARACTERS, getsizeof=len)
_lock = Lock()


@dataclass(frozen=True)
class Panel:
    template: str  # Rendered with `scene`, `root` and `name`.
    key: Callable[[Scene], object]  # Its repr is hashed.
    slow: bool = False  # Too detailed to read at speed, so during Play it is redrawn only a few times a second.
    secondary: bool = False  # In a crowd, left out of most of Play's frames so that the plane keeps moving.


def _position(scene: Scene) -> object:
    return scene.now.parts


def _all_of_it(scene: Scene) -> object:
    return (
        scene.now.parts,
        scene.run.timeline.last_edit.progress,
        scene.run.head.ghost,
        tuple(vars(scene.view).values()),
    )


def _shape(scene: Scene) -> object:
    plan = scene.plan
    return plan.network, plan.features, plan.dataset.columns, plan.dataset.classes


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
    return scene.now.dataset, view.axes, view.space is not None and (_position(scene), view.space, view.space_axes)


@cached(LRUCache(1000), key=lambda scene: (scene.now.dataset, scene.view.axes), lock=Lock())
def _older_input_points(scene: Scene) -> object:
    return scene.plane.older_points_source


def _older_points(scene: Scene) -> object:
    return _older_input_points(scene) if scene.view.space is None else _points(scene)


def _diagram_frame(scene: Scene) -> object:
    return _shape(scene), scene.view.unit, scene.view.weight, scene.view.threshold


def _view_options(scene: Scene) -> object:
    view = scene.view
    return _shape(scene), view.shading, view.axes, view.evidence, view.lines, view.space, view.space_axes, view.unit


def _timeline(scene: Scene) -> object:
    marks = scene.run.timeline.marks
    return scene.now.step, marks[0].step, marks[-1].step


def _status(scene: Scene) -> object:
    run = scene.run
    return (
        _position(scene),
        run.timeline.last_edit.progress,
        bool(run.head.undo),
        run.timeline.next_edit(scene.now.step),
    )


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
    "diagram-frame": Panel("plots/diagram_frame.html", _diagram_frame),
    "diagram-live": Panel("plots/diagram_live.html", _all_of_it, secondary=True),
    "detail": Panel("playground/detail.html", _all_of_it, slow=True),
    "arithmetic": Panel("playground/arithmetic.html", _all_of_it, slow=True),
    "steps": Panel("playground/steps.html", _all_of_it, slow=True),
    "weights": Panel("playground/weights.html", _all_of_it, slow=True),
    "scores": Panel("playground/scores.html", _position, slow=True),
    "curves": Panel(
        "playground/curves.html", lambda scene: (_all_of_it(scene), scene.run.timeline.history), secondary=True
    ),
    "curve-options": Panel("playground/curve_options.html", lambda scene: (scene.view.log_time, scene.view.norm)),
    "scrubber": Panel("playground/scrubber.html", _timeline, slow=True),
    "presets": Panel("playground/presets.html", lambda scene: scene.plan.settings.data.name),
    "data-controls": Panel("playground/data_controls.html", _settings),
    "model-controls": Panel("playground/model_controls.html", lambda scene: (_settings(scene), scene.view.threshold)),
    "training-controls": Panel("playground/training_controls.html", _settings),
}
# With each control on its own, by its field's name. Other pages add theirs.
PANELS = PLAYGROUND_PANELS | {field: Panel("playground/one_control.html", _settings) for field in CONTROLS}


def key_of(scene: Scene, name: str) -> str:
    return hashlib.blake2b(repr(PANELS[name].key(scene)).encode(), digest_size=6).hexdigest()


def element_id(name: str) -> str:
    return name.replace(".", "-")


def draw(scene: Scene, name: str, root: str, key: str) -> Markup:
    # Weights may be as large as 1e100. What overflows is clipped where it is drawn.
    with np.errstate(all="ignore"):
        html = render("panel.html", scene=scene, root=root, name=name, key=key, kind=PANELS[name], id=element_id(name))
    return Markup(html)


def panel(scene: Scene, name: str, root: str = "", key: str | None = None) -> Markup:
    """The panel's element. Pages and frames both come here, so they cannot differ."""
    key = key or key_of(scene, name)
    with _lock:
        html = _rendered.get((name, key, root))
    if html is None:
        html = draw(scene, name, root, key)
        if len(html) < _RENDERED_CHARACTERS:
            with _lock:
                _rendered[name, key, root] = html
    return html


def frame(scene: Scene, held: Mapping[str, str], root: str, *, lean: bool = False) -> tuple[str, dict[str, str]]:
    """The panels that differ from those held, as htmx partials, and their new keys."""
    wanted = [name for name in held if name in PANELS and not (lean and (PANELS[name].slow or PANELS[name].secondary))]
    keys = {name: key for name in wanted if (key := key_of(scene, name)) != held[name]}
    changed = [(element_id(name), panel(scene, name, root, key)) for name, key in keys.items()]
    return render("frame.html", changed=changed), keys


environment.globals |= {
    "panel": panel,
    "control_for": control_for,
    "builtins": BUILTINS,
    "tile": tile,
    "weight_bars": weight_bars,
    "weight_kind": weight_kind,
    "paths": paths,
    "diagram_layout": layout,
    "phases_of": phases.phases_of,
    "is_single_unit": arithmetic.is_single_unit,
    "unit_name": arithmetic.unit_name,
    "source_name": arithmetic.source_name,
    "conventions": arithmetic.conventions,
}
environment.filters |= {"number": lambda value: formulas.plain(formulas.number(value)), "plain": formulas.plain}
environment.globals["equals"] = lambda name, value: formulas.equals(name, formulas.number(value))
