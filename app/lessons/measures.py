"""What a lesson's formulas can ask about a run. Every public name here is one of their words."""

from functools import cached_property, reduce
from typing import Any

import numpy as np

from app.analysis import circuits
from app.analysis.separability import Guarantee, Separator, separate
from app.base import numerals
from app.base.errors import Refusal
from app.data.dataset import Label
from app.engine.arrays import Floats
from app.images.reading import PictureReading, drawn_row
from app.lessons import rivals
from app.lessons.schema import SETTINGS
from app.lessons.weights import position
from app.runs.assessment.learning import Learning
from app.runs.layer_states import conditions, gradient_sizes
from app.runs.run import Run
from app.runs.separability import evidence_for, mistake_bound
from app.training.history import Record, column
from app.training.scores import weight_norm
from app.training.trace import ExampleWork, work_through

# Formulas that go through rows one by one are for data sets that a student could also go through.
_MOST_ROWS = 2000


def typed_number(answer: str | None) -> float | None:
    try:
        return numerals.parse(answer or "")
    except ValueError:
        return None


class Measures:
    def __init__(self, run: Run) -> None:
        self._moment, self._plan, self._view = run.moment, run.plan, run.head.view
        self._params, self._dataset = run.progress.params, run.plan.dataset

    @property
    def answer(self) -> float | None:
        return typed_number(self._view.answer)

    def setting(self, name: str) -> Any:
        if name not in SETTINGS:
            raise Refusal(name, "There is no such setting.")
        return reduce(getattr, name.split("."), self._plan.resolved)

    # Where training stands.

    @property
    def status(self) -> str:
        return self._moment.progress.status

    @property
    def epoch(self) -> int:
        return self._moment.progress.epoch

    @property
    def updates(self) -> int:
        return self._moment.progress.updates

    @property
    def train_loss(self) -> float:
        return float(self._moment.scores[0][0])

    @property
    def validation_loss(self) -> float:
        return float(self._moment.scores[0][1])

    @property
    def validation_error(self) -> float:
        return float(self._moment.scores[1][1])

    @property
    def wrong(self) -> int:
        return self._moment.wrong_count

    @property
    def first_wrong(self) -> list[float]:
        return self.x[int(self._moment.wrong.argmax())]

    @property
    def score(self) -> float:
        """The percentage of the targets' variance that the outputs account for, and no less than 0."""
        targets = self._dataset.targets
        with np.errstate(all="ignore"):
            unexplained = np.square(targets - self._moment.outputs).sum() / np.square(targets - targets.mean()).sum()
        return round(float(np.fmax(0, 100 * (1 - unexplained))), 1)

    def confused(self, label: Label, said: Label) -> int:
        """How many held-out rows of one class are taken for another."""
        rows, classes = self._dataset.validation_rows, self._dataset.classes
        pairs = zip(self._dataset.labels[rows], self._moment.predicted[rows], strict=True)
        return [(classes[truth], classes[answer]) for truth, answer in pairs].count((label, said))

    @property
    def drawn(self) -> Label | None:
        """The class that the drawing on the pad is taken for."""
        if not (self._plan.image and self._view.drawing):
            return None
        said = PictureReading(self._plan, self._params, drawn_row(self._plan, self._view.drawing)).said
        return None if said is None else self._dataset.classes[said]

    def history(self, name: str) -> list[float]:
        name = f"train_{name}" if name in ("loss", "error") else name
        if name not in Record._fields:
            curves = ", ".join(curve for curve in Record._fields if curve != "fingerprint")
            raise Refusal("history", f"There is no curve “{name}”. Use one of {curves}.")
        return list(column(self._moment.history, name).tolist())

    @property
    def best_epoch(self) -> int:
        return int(self.history("epoch")[int(np.argmin(self.history("validation_loss")))])

    @property
    def loss_rose(self) -> bool:
        return bool((np.diff(self.history("train_loss")) > 1e-12).any())

    # Weights.

    def weight(self, name: str) -> float:
        return float(self._params[position(self._plan.network, name)])

    @property
    def w(self) -> list[float]:
        return list(self._moment.layers[-1][0, :-1].tolist())

    @property
    def b(self) -> float:
        return self.weight("b")

    @property
    def norm(self) -> float:
        return float(weight_norm(self._plan.network, self._params))

    @property
    def size(self) -> int:
        return self._plan.network.size

    @property
    def distinct_units(self) -> int:
        return len(np.unique(self._moment.layers[0].round(9), axis=0))

    # Rows, in the data set's order.

    @cached_property
    def x(self) -> list[list[float]]:
        return list(self._dataset.x.tolist())

    @property
    def y(self) -> list[float]:
        return list(self._dataset.targets[:, 0].tolist())

    @property
    def predicted(self) -> list[int]:
        return list(self._moment.predicted.tolist())

    @property
    def outputs(self) -> list[list[float]]:
        return list(self._moment.outputs.tolist())

    @property
    def a(self) -> list[float]:
        return list(self._moment.outputs[:, 0].tolist())

    @property
    def z(self) -> list[float]:
        return list(self._moment.answers_to(self._plan.inputs_for(self._dataset.x))[0][0].tolist())

    def output_at(self, *x: float) -> float:
        return float(self._moment.answers_to(self._plan.inputs_for(np.array([x], dtype=float)))[1][0, 0])

    @cached_property
    def _work(self) -> list[ExampleWork]:
        if len(self._plan.rows) > _MOST_ROWS:
            raise Refusal("data", f"This is worked out for {_MOST_ROWS:,} rows at most.")
        return [work_through(self._plan.task, self._params, int(at)) for at in self._plan.rows.argsort()]

    def unit(self, layer: int, unit: int, row: int = 0) -> dict[str, float]:
        """One unit's z, a, slope and delta on one row."""
        work = self._work[row].layers[layer - 1]
        return {name: float(getattr(work, name)[unit - 1]) for name in ("z", "a", "slope", "delta")}

    def gradient(self, name: str) -> float:
        """∂loss/∂weight, summed over the training rows."""
        rows = [self._work[row].layers for row in self._dataset.training_rows]
        by_row = [np.concatenate([np.outer(layer.delta, layer.inputs).ravel() for layer in row]) for row in rows]
        return float(np.sum(by_row, axis=0)[position(self._plan.network, name)])

    @property
    def likelihood(self) -> float:
        a, positive = self._moment.outputs[:, 0], self._dataset.labels == 1
        return float(np.where(positive, a, 1 - a)[self._dataset.training_rows].prod())

    @property
    def _hidden(self) -> Floats:
        return np.array([work.layers[0].a for work in self._work])

    @property
    def codes(self) -> int:
        """How many different patterns the first layer gives, once each activation is rounded to 0 or 1."""
        return len(np.unique(self._hidden >= 0.5, axis=0))

    # What is going wrong.

    @property
    def dead_units(self) -> int:
        return list(conditions(self._plan.task, self._params).values()).count("dead")

    @property
    def saturated_units(self) -> int:
        return list(conditions(self._plan.task, self._params).values()).count("saturated")

    def gradient_size(self, layer: int) -> float:
        return gradient_sizes(self._plan.task, self._params)[layer - 1]

    @property
    def verdict(self) -> str:
        return Learning(self._moment).verdict

    @cached_property
    def diagnosis(self) -> str | None:
        """The likeliest cause of trouble."""
        from app.diagnosis.search import diagnose  # The start does not wait for it.

        return next((finding.cause for finding in diagnose(self._moment, float("inf"))), None)

    # Geometry.

    @property
    def separable(self) -> bool:
        evidence = evidence_for(self._plan)
        return evidence is not None and isinstance(evidence.finding, Separator)

    @property
    def hidden_separable(self) -> bool:
        return isinstance(separate(self._hidden, self._dataset.labels == 1, float("inf")), Separator)

    @property
    def margin(self) -> float:
        evidence = evidence_for(self._plan)
        return evidence.finding.margin if evidence and isinstance(evidence.finding, Separator) else 0.0

    @property
    def clearance(self) -> float:
        """From the present line to the nearest point; negative if a point is on the wrong side."""
        signed = np.array(self.z) * (2 * self._dataset.labels - 1)
        return float(signed.min() / self.norm) if self.norm else 0.0

    @property
    def bound(self) -> int | None:
        return mistake_bound(self._moment)

    @property
    def _guarantee(self) -> Guarantee:
        evidence = evidence_for(self._plan)
        if not evidence or not evidence.guarantee:
            raise Refusal("data", "The convergence theorem needs two separable classes.")
        return evidence.guarantee

    @property
    def radius(self) -> float:
        return self._guarantee.radius

    @property
    def gamma(self) -> float:
        return self.radius / float(np.linalg.norm(self._guarantee.ideal))

    @property
    def separable_gates(self) -> int:
        return sum(line is not None for line in circuits.two_input_gates().values())

    # Other learners on the same points.

    def solving_starts(self, count: int, epochs: int) -> int:
        """How many of that many seeds end with every training point right."""
        return rivals.solving_starts(self._plan, count, epochs)

    def cross_validated(self, units: int, folds: int, epochs: int) -> float:
        """The mean loss on the left-out folds, with one hidden layer of that many units."""
        return float(np.mean(rivals.fold_losses(self._plan, (units,), folds, epochs)))

    def tree(self, depth: float) -> rivals.RivalFit:
        return rivals.tree_of_depth(self._dataset, depth)

    def pruned_tree(self, price: float) -> rivals.RivalFit:
        return rivals.pruned_tree(self._dataset, price)

    def polynomial(self, degree: float) -> rivals.RivalFit:
        return rivals.polynomial(self._dataset, degree)


WORDS = frozenset(name for name in vars(Measures) if not name.startswith("_"))
