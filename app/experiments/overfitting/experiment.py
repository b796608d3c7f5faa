"""The overfitting page."""

from typing import Any, ClassVar

from app.experiments.experiment import AS_IT_IS, NO_STOPS, Example, Experiment
from app.experiments.form import Form, numbers
from app.experiments.overfitting import api, figure
from app.experiments.overfitting.study import watch_validation
from app.experiments.study import Study
from app.runs.planning import Plan, plan_of
from app.runs.run import Run

_NOISY = {
    "data": {"name": "overlap", "validation": 0.75, "seed": 1},
    "model": {"hidden": [10]},
    "training": {"batch_size": "all", "learning_rate": 0.3},
}
_EXAMPLES = {
    "noise": Example("Learning the noise", _NOISY, {"epochs": "20000"}),
    "penalty": Example("With a penalty", _NOISY, {"epochs": "20000", "l2": "0.01"}),
    "dropout": Example("With dropout", _NOISY, {"epochs": "5000", "dropout": "0.5"}),
    "patience": Example("Stopping early", _NOISY, {"epochs": "20000", "patience": "100"}),
}


class OverfittingExperiment(Experiment):
    slug, title = "overfitting", "Overfitting"
    question = "Train for long enough, and a network learns the noise. When should it have stopped?"
    opening_view: ClassVar[dict[str, Any]] = {"log_time": True, "norm": True, "curve": "loss"}
    adds_units = follows_a_gradient = True
    examples, router = _EXAMPLES, api.router
    curves, milestones_a_frame = figure.CURVES, 4

    def __init__(self, run: Run, form: Form) -> None:
        super().__init__(run, form)
        recipe = run.plan.recipe
        units = self.ask_for_units(form, AS_IT_IS if run.plan.network.hidden or run.plan.features.degree > 1 else "10")
        share = self.ask_for_a_share(form, "Held out", {"0.3": "30%", "0.5": "50%", "0.75": "75%"}, "0.5")
        own_l2, own_patience = recipe.l2 or 0, recipe.patience or 0
        l2 = form.one("l2", "L2 penalty", numbers(sorted({0, 0.001, 0.01, 0.1, own_l2})), str(own_l2))
        dropout = recipe.dropout or 0
        if recipe.follows_batches and (units or run.plan.network.hidden):
            dropout = float(form.one("dropout", "Dropout", numbers(sorted({0, 0.2, 0.5, 0.8, dropout})), str(dropout)))
        waits = {str(wait): f"After {wait:,} epochs" for wait in sorted({20, 100, 1000, own_patience} - {0})}
        patience = int(form.one("patience", "Stop early", {"0": "Never"} | waits, str(own_patience)))
        self._epochs = form.count("epochs", "Epochs", (1000, 5000, 20_000, 100_000), 5000)
        self._log_time = form.one("time", "Time axis", {"log": "Logarithmic", "linear": "Linear"}, "log") == "log"
        cures = {"l2": float(l2), "dropout": dropout, "patience": patience or None}
        self._changes = [units, share, NO_STOPS, {"training": cures}]

    def plans(self) -> list[Plan]:
        return [self.changed(self.with_a_gradient, *self._changes)]

    def begin(self) -> Study:
        """Whether a penalty or dropout helps can be told only beside the same training with no cure at all.

        With its patience left on, that one would stop before it had overfitted.
        """
        [plan] = self.plans()
        plain = plan_of(plan.settings.merged({"training": dict.fromkeys([*figure.CURES, "patience"])}), plan.dataset)
        return watch_validation([plan, plain] if figure.cures_in(plan) else [plan], self._epochs)

    def draw(self, study: Study) -> figure.OverfittingFigure:
        return figure.figure_of(study, self.view, self._log_time)
