"""The optimisers' page: Side by side, with evaluations for its clock. POST /compare serves both."""

from app.errors import Refusal
from app.experiments.form import Form
from app.experiments.page import NO_STOPS, Example, Experiment
from app.experiments.side_by_side import figure
from app.experiments.side_by_side.study import in_lockstep
from app.experiments.study import Study
from app.runs.planning import Plan
from app.runs.run import Run

OPTIMIZERS = {
    "sgd": "Descent",
    "adam": "Adam",
    "newton": "Newton",
    "lbfgs": "L-BFGS",
    "hill_climbing": "Hill climbing",
    "annealing": "Annealing",
    "genetic": "Genetic",
}
_EXAMPLES = {
    "ring": Example("A ring, four units", {"data": {"name": "circle"}, "model": {"hidden": [4]}}, {}),
    "bowl": Example(
        "Logistic regression", {"data": {"name": "overlap"}, "training": {"rule": "logistic"}}, {"budget": "1000"}
    ),
}


class Optimisers(Experiment):
    slug, title = "optimisers", "Optimisers"
    question = "Seven ways down the same surface, each allowed the same number of looks at the data. Which is first?"
    clock = "Evaluations"
    examples, curves, milestones_a_frame = _EXAMPLES, figure.CURVES, 3

    def __init__(self, run: Run, form: Form) -> None:
        super().__init__(run, form)
        self._names = form.several("with", "Optimisers", OPTIMIZERS, " ".join(OPTIMIZERS))
        self._units = self.ask_for_units(form)
        self._budget = form.count("budget", "Evaluations", (300, 1000, 4000, 20_000), 4000)

    def plans(self) -> list[Plan]:
        plans = []
        for name in self._names:
            try:
                # None is given a stop, so that only the budget ends it.
                plans.append(
                    self.changed(self.with_a_gradient, self._units, NO_STOPS, {"training": {"optimizer": name}})
                )
            except Refusal as refusal:
                raise Refusal(refusal.field, f"{refusal.cause} Untick {OPTIMIZERS[name]} to race the others.") from None
        return plans

    def begin(self) -> Study:
        return in_lockstep(self.plans(), self._budget, "evaluations")

    def draw(self, study: Study) -> figure.Figure:
        return figure.figure_of(study, [OPTIMIZERS[name] for name in self._names], self.view)
