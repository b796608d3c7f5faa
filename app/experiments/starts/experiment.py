"""The page of many starts."""

from app.experiments.experiment import AS_IT_IS, Example, Experiment
from app.experiments.form import Form
from app.experiments.starts import api, figure
from app.experiments.starts.study import many_starts, seed_matters
from app.experiments.study import Study
from app.runs.run import Run

_XOR = {
    "data": {"name": "xor"},
    "model": {"hidden": [2], "activation": "sigmoid", "init": "uniform"},
    "training": {"batch_size": "all", "learning_rate": 2, "loss": "squared", "reduction": "sum"},
}
_EXAMPLES = {
    "xor": Example("XOR, two units", _XOR, {"count": "100", "epochs": "5000"}),
    "wider": Example("XOR, four units", _XOR, {"count": "100", "epochs": "5000", "units": "4"}),
    "tiny": Example("Tiny starts", _XOR, {"count": "100", "epochs": "5000", "start": "0.05"}),
    "orders": Example(
        "A perceptron’s orders", {"data": {"name": "margin", "margin": 0.4}}, {"count": "40", "epochs": "100"}
    ),
}


class Starts(Experiment):
    slug, title = "starts", "Many starts"
    question = "The same model on the same data, from many random starts. Do they all end in the same place?"
    examples, router = _EXAMPLES, api.router
    curves, slice_seconds = figure.CURVES, 0.25

    def __init__(self, run: Run, form: Form) -> None:
        super().__init__(run, form)
        self._count = form.count("count", "Starts", (10, 20, 40, 100), 40)
        self._epochs = form.count("epochs", "Epochs", (20, 100, 500, 2000, 5000, 20_000), 500)
        units = self.ask_for_units(form)
        sizes = {AS_IT_IS: "Its own start"} | {size: f"Weights in ±{size}" for size in ("0.05", "1", "5")}
        size = form.one("start", "Begin with", sizes, AS_IT_IS)
        start = {} if size == AS_IT_IS else {"init": "uniform", "init_scale": float(size)}
        self._changes = [self.made_trainable, units]
        self._changes.append({"model": start | {"layers": None}})

    def begin(self) -> Study:
        plan = self.changed(*self._changes)
        if not seed_matters(plan):
            online = plan.task.batch_size < plan.task.examples.training_count
            by_chance = {"training": {"order": "shuffled"}} if online else {"model": {"init": "uniform"}}
            plan = self.changed(*self._changes, by_chance)
        return many_starts(plan, self._count, self._epochs)

    def draw(self, study: Study) -> figure.StartsFigure:
        return figure.figure_of(study, self.view)
