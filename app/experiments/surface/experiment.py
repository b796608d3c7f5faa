"""The error surface's page. It is drawn at once, and again for every new start."""

from dataclasses import replace
from functools import cached_property
from time import monotonic
from typing import NamedTuple

import numpy as np

from app.base.errors import Refusal
from app.engine.arrays import Floats
from app.experiments.experiment import AS_IT_IS, Example, Experiment
from app.experiments.form import Form
from app.experiments.slices import Slice
from app.experiments.surface import api, study
from app.experiments.surface.figure import Map, map_of, weight_names
from app.runs.planning import Plan, layers_of, passes_in_an_epoch, work_for_a_row
from app.runs.run import Run
from app.runs.time_budget import hindrance

_MOST_LISTED = 300
# A path is cut short by its work, so that it is the same every time. The clock is only a last resort.
_STEPS_IN_A_PATH, _WORK_IN_A_PATH, _SECONDS_FOR_A_PATH = 10_000, 1.5e9, 1.2
_WORK_IN_A_MAP = 6e8
_SMOOTH_RESOLUTION = 61
_FARTHEST_START = 1e9
_ON_A_LINE = {"x": [[x] for x in (-2, -1.4, -0.9, -0.4, 0.1, 0.8, 1.2, 1.7, 2.3)], "y": [0] * 5 + [1] * 4}
_EXAMPLES = {
    "units": Example(
        "Step, sigmoid, linear",
        {
            "data": _ON_A_LINE,
            "model": {"layers": [{"weights": [[-1.5]], "bias": [2]}]},
            "training": {"learning_rate": 0.5},
        },
        {},
    ),
    "valley": Example(
        "A narrow valley",
        {
            "data": {"x": [[x] for x in (1, 2, 3, 4, 5)], "targets": [[y] for y in (2.4, 3.1, 3.4, 4.1, 4.4)]},
            "model": {"layers": [{"weights": [[-1]], "bias": [-1]}]},
            "training": {"rule": "delta", "learning_rate": 0.16},
        },
        {},
    ),
    "network": Example(
        "Inside a network",
        {"data": {"name": "circle"}, "model": {"hidden": [4]}, "training": {"batch_size": "all", "learning_rate": 1}},
        {},
    ),
}


class UnitPath(NamedTuple):
    """One unit, and the path that it takes from the set-up's own start."""

    title: str
    plan: Plan
    path: study.Path


class ErrorSurface(Experiment):
    slug, title = "surface", "The error surface"
    question = "Every choice of weights has a loss. Learning goes down this surface. What shape does it have?"
    examples, router, clock = _EXAMPLES, api.router, None

    def __init__(self, run: Run, form: Form) -> None:
        super().__init__(run, form)
        plan = run.plan
        self._names = weight_names(plan)[:_MOST_LISTED]
        choices = {str(index): name for index, name in enumerate(self._names)}
        self._indices = int(form.one("across", "Across", choices, "0")), int(form.one("up", "Up", choices, "1"))
        self._three = False
        if not plan.network.hidden and plan.network.outputs == 1 and plan.dataset.classes:
            units = {"three": "All three", AS_IT_IS: "As it is"}
            self._three = form.one("unit", "Unit", units, "three") == "three"
        self._epochs = form.count("epochs", "Epochs", (1, 5, 20, 100, 500, 2000), 100)
        self._zoom = float(form.one("zoom", "View", {"0.4": "Close", "1": "The path", "3": "Wide", "10": "Far"}, "1"))
        self._start = form.number("x", "From, across"), form.number("y", "From, up")

    def _path_of(self, plan: Plan) -> study.Path:
        rows = max(plan.task.examples.training_count, 1)
        by_steps = _STEPS_IN_A_PATH * plan.task.batch_size // rows
        by_work = int(
            _WORK_IN_A_PATH / (passes_in_an_epoch(plan.recipe, plan.network) * rows * work_for_a_row(plan.network))
        )
        epochs = 0 if hindrance(plan) else max(1, min(self._epochs, by_steps, by_work))
        return study.path_of(plan, self._indices, epochs, monotonic() + _SECONDS_FOR_A_PATH)

    @cached_property
    def _panels(self) -> list[UnitPath]:
        plans = {"The loss": self.changed()}
        if self._three:
            # All three have the squared loss, so that the activation is the only difference.
            linear = self.changed({"training": {"rule": "delta"}}, {"model": {"output": None}})
            rate = 5 * self.changed({"training": {"rule": "logistic"}}).recipe.learning_rate
            sigmoid = {"model": {"output": "sigmoid"}, "training": {"learning_rate": rate}}
            plans = {
                "Step unit": self.changed({"training": {"rule": "perceptron"}}),
                "Sigmoid unit": self.changed({"training": {"rule": "delta"}}, sigmoid),
                "Linear unit": linear,
            }
        return [UnitPath(title, plan, self._path_of(plan)) for title, plan in plans.items()]

    def _from_the_chosen_start(self, panel: UnitPath) -> Plan:
        """The other weights begin where they are held, so that the start really is a point of the surface."""
        if self._start == (None, None):
            return panel.plan
        params: Floats = panel.path.end.params.copy()
        for name, index, value in zip("xy", self._indices, self._start, strict=True):
            if value is not None and abs(value) > _FARTHEST_START:
                raise Refusal(name, f"Start within ±{_FARTHEST_START:,.0f}.")
            params[index] = panel.path.start[index] if value is None else value
        model = panel.plan.settings.model.model_copy(update={"layers": layers_of(panel.plan.network, params)})
        return replace(panel.plan, settings=panel.plan.settings.model_copy(update={"model": model}))

    def plans(self) -> list[Plan]:
        return [self._from_the_chosen_start(panel) for panel in self._panels]

    def work(self, checkpoint: str, until: int | None, seconds: float) -> Slice:
        # Neither the window nor the surface depends on the chosen start, so the ground holds still under a click.
        window = study.window_around(np.concatenate([panel.path.points for panel in self._panels]))
        centre = window.mean(axis=1, keepdims=True)
        window = centre + self._zoom * (window - centre)
        names = self._names[self._indices[0]], self._names[self._indices[1]]
        maps: list[Map] = []
        for panel, plan in zip(self._panels, self.plans(), strict=True):
            finest = study.FINEST if plan.network.output == "step" else _SMOOTH_RESOLUTION
            size = study.resolution_for(plan, _WORK_IN_A_MAP, finest)
            path = panel.path if plan is panel.plan else self._path_of(plan)
            found = study.surface_of(plan, self._indices, path, panel.path.end.params, window, size)
            is_cut_short = path.end.status == "running" and 0 < path.end.epoch < self._epochs
            maps.append(replace(map_of(panel.title, found, names), is_cut_short=is_cut_short))
        return Slice(maps)
