"""The panels that only lessons have. A builder gives what its template draws, or None if the run does not suit it."""

from collections.abc import Callable
from math import log, prod
from typing import Any, NamedTuple

import numpy as np

from app.base.errors import Refusal
from app.data.dataset import Dataset
from app.images.gallery import gallery_of
from app.lessons import descriptions, rivals
from app.lessons.measures import Measures, typed_number
from app.lessons.rivals import Rival
from app.lessons.stage import Stage
from app.playground.scene import Scene
from app.plots import landscapes, paths, unit_geometry, worked
from app.plots.descriptions.description import Description
from app.plots.nudge import Nudge, nudge_of
from app.plots.window import Window

_CURVE_SAMPLES = 600
_FOLDS = 5
# Rows × weights × epochs that a redraw can afford to train again for each fold.
_MOST_FOLD_WORK, _MOST_FOLD_EPOCHS = 20_000_000, 2000


class WorkedTable(NamedTuple):
    rows: list[worked.WorkedRow]
    error: float
    likelihood: float
    log_likelihood: float | None


def _table(scene: Scene) -> WorkedTable | None:
    rows = worked.worked_rows(scene.moment)
    if not rows or scene.plan.network.outputs > 1:
        return None
    likelihood = prod(row.chance for row in rows)
    return WorkedTable(rows, sum(row.loss for row in rows), likelihood, log(likelihood) if likelihood > 0 else None)


def _rival(learner: Callable[[Dataset, float], rivals.RivalFit], part: str) -> Callable[[Scene], Rival | None]:
    def build(scene: Scene) -> Rival | None:
        dataset = scene.plan.dataset
        if not rivals.can_fit(dataset):
            return None
        fit, window = learner(dataset, typed_number(scene.view.answer) or 0), Window.onto(dataset, (0, 1))
        across = np.linspace(window.low, window.low + window.span, _CURVE_SAMPLES)
        with np.errstate(all="ignore"):
            across[:, 1] = fit.curve(window.rows_at(across)[:, 0])
        spots, dot = window.to_picture(window.places(dataset.x, dataset.targets)), paths.marker(paths.CIRCLE, 10)
        training, held_out = (paths.stamps(spots[rows], dot) for rows in (~dataset.held_out, dataset.held_out))
        return Rival(fit, part, window.axes, paths.line(window.to_picture(across)), training, held_out)

    return build


def _perceptron(scene: Scene) -> dict[str, worked.Update | None] | None:
    return {"update": worked.last_update(scene.moment)} if worked.is_one_perceptron(scene.moment) else None


def _turn(scene: Scene) -> dict[str, object] | None:
    if not worked.is_one_perceptron(scene.moment) or scene.plan.network.size != 3:
        return None
    update = worked.last_update(scene.moment)
    return {"update": update, "arrows": unit_geometry.arrows_of(scene.progress.params, update)}


def _nudge(scene: Scene) -> Nudge | None:
    """From the weight that the step opens with."""
    start = scene.stage.start if isinstance(scene.stage, Stage) else scene.run
    return nudge_of(scene.moment, start.progress.params)


def _score(scene: Scene) -> float | None:
    return Measures(scene.run).score if len(scene.plan.dataset.x) and not scene.plan.dataset.classes else None


def _folds(scene: Scene) -> list[float] | None:
    """The run's network, trained afresh for as many epochs without each fold."""
    plan, epochs = scene.plan, scene.progress.epoch
    is_slow = epochs > _MOST_FOLD_EPOCHS or len(plan.rows) * plan.network.size * max(epochs, 1) > _MOST_FOLD_WORK
    if is_slow or not plan.recipe.follows_batches or plan.recipe.batch_size:
        return None
    try:
        return rivals.fold_losses(plan, plan.network.hidden, _FOLDS, epochs)
    except Refusal:
        return None


class Kinds(NamedTuple):
    names: tuple[str, ...]
    wrong: int
    total: int


def _penguins(scene: Scene) -> Kinds | None:
    dataset, drawn = scene.plan.dataset, ("Adelie", "Gentoo")
    return Kinds(drawn, scene.moment.wrong_count, len(dataset.x)) if tuple(dataset.classes) == drawn else None


def marks_on(scene: Scene, marks: dict[str, tuple[float, float]]) -> dict[str, list[float]]:
    """Where each named place is in the plane's picture, if it is there."""
    plane = scene.plane
    if not marks or len(scene.plan.dataset.columns) != 2 or plane.space:
        return {}
    places = plane.window.places(np.array(list(marks.values())), np.zeros((len(marks), 1)))
    inside = ((name, place) for name, place in zip(marks, places, strict=True) if plane.window.holds(place))
    return {name: plane.window.to_picture(place).round().tolist() for name, place in inside}


class Figure(NamedTuple):
    template: str  # In templates/lessons/figures/.
    title: str
    build: Callable[[Scene], object]
    describe: Callable[[Scene, Any], Description] | None = None  # For a picture, given what was built.


FIGURES = {
    "neuron": Figure("neuron", "A nerve cell and a unit", lambda scene: True, descriptions.neuron),
    "penguins": Figure("penguins", "Two kinds of penguin", _penguins),
    "sum": Figure("sum", "The unit's sum", lambda scene: worked.worked_layers(scene.moment)),
    "matrix": Figure("matrix", "The layers as matrices", lambda scene: worked.worked_layers(scene.moment)),
    "table": Figure("table", "Every row", _table),
    "codes": Figure("codes", "The hidden activations", lambda scene: worked.worked_rows(scene.moment)),
    "space": Figure("space", "The cube", lambda scene: unit_geometry.cube_of(scene.moment), descriptions.cube),
    "thresholds": Figure(
        "thresholds", "Each threshold's gate", lambda scene: unit_geometry.thresholds_of(scene.moment)
    ),
    "gates": Figure("gates", "The sixteen gates", lambda scene: unit_geometry.all_gates()),
    "pseudocode": Figure("pseudocode", "The algorithm", _perceptron),
    "cases": Figure("cases", "The four cases", _perceptron),
    "turn": Figure("turn", "The update as arrows", _turn, descriptions.turn),
    "nudge": Figure("nudge", "A nudge to the weight", _nudge),
    "flow": Figure("flow", "Forward and back", lambda scene: scene.flow),
    "prior": Figure("graph", "Belief in w", lambda scene: landscapes.prior_graph(scene.moment), descriptions.graph),
    "activation": Figure(
        "graph", "Activation", lambda scene: landscapes.activation_graph(scene.moment), descriptions.graph
    ),
    "response": Figure("graph", "Output", lambda scene: landscapes.response_graph(scene.moment), descriptions.graph),
    "folds": Figure("folds", "Loss on the fold left out", _folds),
    "slice": Figure("graph", "Error", lambda scene: landscapes.slice_graph(scene.moment), descriptions.graph),
    "bowl": Figure("bowl", "The error over w and b", lambda scene: landscapes.bowl_of(scene.moment), descriptions.bowl),
    "score": Figure("score", "Score", _score),
    "gallery": Figure("gallery", "The mistakes", lambda scene: gallery_of(scene.moment, scene.view)),
    "tree": Figure("rival", "A tree", _rival(rivals.tree_of_depth, "leaves"), descriptions.rival),
    "pruned_tree": Figure("rival", "A pruned tree", _rival(rivals.pruned_tree, "leaves"), descriptions.rival),
    "polynomial": Figure("rival", "A polynomial", _rival(rivals.polynomial, "coefficients"), descriptions.rival),
}
