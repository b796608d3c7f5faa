"""The side-by-side page, and the variants that it offers."""

from typing import Any, ClassVar, Literal, NamedTuple

from app.base.errors import Refusal
from app.experiments.experiment import Example, Experiment
from app.experiments.form import Form
from app.experiments.side_by_side import api, figure
from app.experiments.side_by_side.link import linked_change, linked_epochs, title_of
from app.experiments.side_by_side.study import in_lockstep
from app.experiments.study import Changes, Study, trainable
from app.runs.planning import Plan
from app.runs.run import Run
from app.training.lockstep import Clock

_EXAMPLES = {
    "rules": Example("Three rules", {"data": {"name": "outlier"}}, {"a": "perceptron", "b": "delta", "c": "logistic"}),
    "momentum": Example(
        "Momentum",
        {"data": {"name": "circle"}, "model": {"hidden": [4]}, "training": {"batch_size": "all"}},
        {"a": "momentum-0", "b": "momentum-0.5", "c": "momentum-0.9"},
    ),
    "starts": Example(
        "Starting weights",
        {"data": {"name": "quadrants"}, "model": {"hidden": [4, 2]}},
        {"a": "start-0.001", "b": "start-0.5", "c": "start-20", "epochs": "100"},
    ),
}


class Option(NamedTuple):
    title: str
    changes: Changes
    # For a gradient, a perceptron on the plane first becomes a logistic unit. For units, one layer gets four.
    needs: Literal["nothing", "gradient", "units"] = "gradient"


def _descent(**training: Any) -> Changes:
    return {"training": {"optimizer": "sgd"} | training}


VARIANTS: dict[str, Option] = {
    "plane": Option("As it is", {}, "nothing"),
    **{
        rule: Option(title, {"training": {"rule": rule}, "model": {"hidden": []}}, "nothing")
        for rule, title in (("perceptron", "Perceptron"), ("delta", "Delta rule"), ("logistic", "Logistic regression"))
    },
    "momentum-0": Option("No momentum", _descent(momentum=0)),
    **{f"momentum-{keep}": Option(f"Momentum {keep}", _descent(momentum=keep)) for keep in (0.5, 0.9)},
    "adam": Option("Adam", {"training": {"optimizer": "adam"}}),
    "start-0": Option("Start at 0", {"model": {"init": "zeros", "layers": None}}, "nothing"),
    **{
        f"start-{size}": Option(
            f"Start within ±{size}", {"model": {"init": "uniform", "init_scale": size, "layers": None}}, "nothing"
        )
        for size in (0.001, 0.5, 20)
    },
    **{
        f"rate-{rate}": Option(f"Rate {rate}", {"training": {"learning_rate": rate}}, "nothing")
        for rate in (0.01, 0.1, 1, 10)
    },
    **{
        f"batch-{size}": Option(title, {"training": {"batch_size": size}})
        for size, title in ((1, "One example a step"), (10, "Batches of 10"), ("all", "Full batch"))
    },
    **{f"units-{units}": Option(f"{units} hidden units", {"model": {"hidden": [units]}}) for units in (2, 4, 16)},
    **{
        name: Option(title, {"model": {"activation": name}}, "units")
        for name, title in (
            ("tanh", "tanh units"),
            ("sigmoid", "Sigmoid units"),
            ("relu", "ReLU units"),
            ("leaky_relu", "Leaky ReLU units"),
        )
    },
    "dropout": Option("Dropout 0.5", {"training": {"dropout": 0.5}}, "units"),
    "l2": Option("L2 penalty 0.01", {"training": {"l2": 0.01}}),
}


class Comparison(Experiment):
    """A few set-ups on one clock. The optimisers' page is one too."""

    curves = figure.CURVES
    counts: ClassVar[Clock] = "epoch"
    variants: list[Option]
    last: int

    def plan_for(self, variant: Option) -> Plan:
        gradient = {} if variant.needs == "nothing" else self.with_a_gradient
        units = {"model": {"hidden": list(self.run.plan.network.hidden) or [4]}} if variant.needs == "units" else {}
        try:
            return trainable(self.changed(gradient, units, variant.changes))
        except Refusal as refusal:
            raise Refusal(refusal.field, f"{variant.title}: {refusal.cause}") from None

    def begin(self) -> Study:
        return in_lockstep(map(self.plan_for, self.variants), self.last, self.counts)

    def draw(self, study: Study) -> figure.SideBySideFigure:
        return figure.figure_of(study, [variant.title for variant in self.variants], self.view)


class SideBySide(Comparison):
    slug, title = "side-by-side", "Side by side"
    question = "Change one thing, and keep the data, the start and the order. What difference does it make?"
    examples, router, milestones_a_frame = _EXAMPLES, api.router, 1

    def __init__(self, run: Run, form: Form) -> None:
        super().__init__(run, form)
        linked = linked_change(form)
        options = ({"change": Option(title_of(linked), linked, "nothing")} if linked else {}) | VARIANTS
        choices = {name: variant.title for name, variant in options.items()}
        one_layer = run.plan.dataset.classes and not run.plan.network.hidden
        defaults = ("perceptron", "delta", "logistic") if one_layer else ("momentum-0", "momentum-0.9", "adam")
        defaults = ("plane", "change", "none") if linked else defaults
        names = [
            form.one(slot, slot.upper(), choices if slot in "ab" else {"none": "Nothing"} | choices, default)
            for slot, default in zip("abcd", (*defaults, "none"), strict=True)
        ]
        self.variants = [options[name] for name in names if name != "none"]
        self.last = form.count("epochs", "Epochs", sorted({20, 100, 200, 1000, 10_000, linked_epochs(form)}), 200)
