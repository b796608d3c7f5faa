"""The optimisers' page: Side by side, with evaluations for its clock. POST /compare serves both."""

from app.experiments.experiment import NO_STOPS, Example
from app.experiments.form import Form
from app.experiments.side_by_side.experiment import Comparison, Option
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


class Optimisers(Comparison):
    slug, title = "optimisers", "Optimisers"
    question = "Seven ways down the same surface, each with the same number of passes over the data. Which is fastest?"
    examples, clock, counts, milestones_a_frame = _EXAMPLES, "Evaluations", "budget", 3
    follows_a_gradient = True

    def __init__(self, run: Run, form: Form) -> None:
        super().__init__(run, form)
        names = form.several("with", "Optimisers", OPTIMIZERS, " ".join(OPTIMIZERS))
        units = self.ask_for_units(form)
        self.last = form.count("budget", "Evaluations", (300, 1000, 4000, 20_000), 4000)
        # None is given a stop, so that only the budget ends it.
        training = NO_STOPS["training"] | {"dropout": None}
        if run.plan.recipe.dropout:
            self.notes.append("Dropout is off, so that all go down the same surface.")
        self.variants = [
            Option(OPTIMIZERS[name], units | {"training": training | {"optimizer": name}}) for name in names
        ]
