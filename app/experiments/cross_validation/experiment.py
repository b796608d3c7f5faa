"""The cross-validation page."""

from itertools import product

from app.base.errors import Refusal
from app.experiments.cross_validation import api, figure
from app.experiments.cross_validation.study import CrossValidation
from app.experiments.experiment import AS_IT_IS, NO_STOPS, Example, Experiment
from app.experiments.form import Form, numbers
from app.experiments.study import Changes, Study
from app.runs.planning import Plan, plan_of
from app.runs.run import Run

_MOST_CANDIDATES = 48
_EXAMPLES = {
    "ring": Example(
        "A noisy ring",
        {
            "data": {"name": "circle", "points": 125, "noise": 0.5, "validation": 0.2},
            "training": {"batch_size": "all", "optimizer": "adam", "learning_rate": 0.05},
        },
        {"layers": "1", "units": "1 2 3 4 8 16", "l2": "0 0.003", "stop": "500"},
    ),
    "stopping": Example(
        "When to stop",
        {
            "data": {"name": "overlap", "points": 80, "validation": 0.2, "seed": 1},
            "model": {"hidden": [10]},
            "training": {"batch_size": "all", "learning_rate": 0.3},
        },
        {"layers": "1", "units": "16", "l2": "0", "stop": "3 10 30 100 500 2000 10000"},
    ),
}


class CrossValidationExperiment(Experiment):
    slug, title = "cross-validation", "Cross-validation"
    question = "How large a network does this data need? Each point is held out once."
    adds_units = follows_a_gradient = True
    examples, router = _EXAMPLES, api.router
    curves, slice_seconds = ("train_loss",), 0.25

    def __init__(self, run: Run, form: Form) -> None:
        super().__init__(run, form)
        own, own_l2 = run.plan.network.hidden, run.plan.recipe.l2 or 0
        depths = numbers(range(4)) | ({AS_IT_IS: f"Its own: {' + '.join(map(str, own))}"} if own else {})
        layers = form.several("layers", "Hidden layers", depths, f"1 {AS_IT_IS}" if own else "0 1")
        units = form.several("units", "Units in each", numbers((1, 2, 3, 4, 8, 16)), "1 2 4 8")
        penalties = form.several("l2", "L2 penalty", numbers(sorted({0, 0.003, 0.03, own_l2})), str(own_l2))
        stops = form.several("stop", "Stop at epoch", numbers((3, 10, 30, 100, 500, 2000, 10_000)), "100")
        self._folds = form.count("folds", "Folds", (2, 3, 5, 10), 5)
        self._share = self.ask_for_a_share(form, "Test share", {"0": "None", "0.2": "20%", "0.4": "40%"}, "0")
        shapes = dict.fromkeys(
            own if depth == AS_IT_IS else (int(width),) * int(depth) for depth in layers for width in units
        )
        self._epochs = int(stops[-1])
        self._candidates: list[Changes] = [
            {"model": {"hidden": list(shape)}, "training": {"l2": float(l2), "stop_epoch": int(stop)}}
            for shape, l2, stop in product(shapes, penalties, stops)
        ]

    def begin(self) -> Study:
        if len(self._candidates) > _MOST_CANDIDATES:
            cause = f"That makes {len(self._candidates)} candidates, and a page has room for {_MOST_CANDIDATES}."
            raise Refusal("candidates", f"{cause} Untick some choices.")
        backprop = {"training": {"rule": "backprop"}, "model": {"layers": None}}
        plan = self.changed(self.with_a_gradient, backprop, self._share, NO_STOPS)
        self._validation = CrossValidation.of(
            plan.settings, plan.dataset, self._candidates, self._folds, self._epochs, True
        )
        return self._validation.study

    def plans(self) -> list[Plan]:
        self.begin()
        # In the playground it is free to train on past the epoch at which it was judged.
        plans = map(self._validation.whole_plan, range(len(self._candidates)))
        return [plan_of(plan.settings.merged(NO_STOPS), plan.dataset) for plan in plans]

    def draw(self, study: Study) -> figure.CrossValidationFigure:
        return figure.figure_of(self._validation, self.view)
