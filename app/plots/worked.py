"""A small model's numbers, laid out to be read: every row, one row's layers, and the perceptron's last update."""

from typing import NamedTuple

from app.engine.arrays import Floats
from app.runs.moment import Moment
from app.training.trace import ExampleWork, LayerWork, work_through

MOST_ROWS = 16
_MOST_COLUMNS = 8


class WorkedRow(NamedTuple):
    x: list[float]
    hidden: list[float]  # The first hidden layer's activations.
    z: float
    a: float
    target: float
    label: int | None  # Positions among the classes, if there are any.
    predicted: int
    is_wrong: bool
    loss: float

    @property
    def chance(self) -> float:
        """The probability given to what happened."""
        return self.a if self.label else 1 - self.a


class WorkedLayer(NamedTuple):
    weights: Floats
    work: LayerWork


class Update(NamedTuple):
    x: list[float]
    target: float
    z: float
    answered: float
    error: int
    before: list[float]  # The weights, then the bias.
    after: list[float]


def _work_on(moment: Moment, row: int) -> ExampleWork:
    return work_through(moment.plan.task, moment.progress.params, int((moment.plan.rows == row).argmax()))


def worked_rows(moment: Moment) -> list[WorkedRow] | None:
    dataset, network = moment.plan.dataset, moment.plan.network
    if not 0 < len(dataset.x) <= MOST_ROWS or network.inputs > _MOST_COLUMNS or max([0, *network.hidden]) > MOST_ROWS:
        return None
    works = [_work_on(moment, row) for row in range(len(dataset.x))]
    return [
        WorkedRow(
            x=work.layers[0].inputs[:-1].tolist(),
            hidden=work.layers[0].a.tolist() if network.hidden else [],
            z=float(work.layers[-1].z[0]),
            a=float(work.layers[-1].a[0]),
            target=float(work.target[0]),
            label=int(dataset.labels[row]) if dataset.classes else None,
            predicted=int(moment.predicted[row]),
            is_wrong=bool(moment.wrong[row]),
            loss=work.loss,
        )
        for row, work in enumerate(works)
    ]


def worked_layers(moment: Moment) -> list[WorkedLayer] | None:
    """On the first row."""
    if not len(moment.plan.dataset.x) or max(map(max, moment.plan.network.shapes)) > _MOST_COLUMNS:
        return None
    return [WorkedLayer(*pair) for pair in zip(moment.layers, _work_on(moment, 0).layers, strict=True)]


def is_one_perceptron(moment: Moment) -> bool:
    plan = moment.plan
    return plan.recipe.rule == "perceptron" and plan.network.size <= _MOST_COLUMNS and plan.network.shapes[0][0] == 1


def last_update(moment: Moment) -> Update | None:
    if not moment.trace or len(moment.trace.rows) != 1:
        return None
    work, trace = moment.trace.example(0), moment.trace
    unit = work.layers[0]
    return Update(
        unit.inputs[:-1].tolist(),
        float(work.target[0]),
        float(unit.z[0]),
        float(work.answer[0]),
        -int(unit.delta[0]),
        trace.before.tolist(),
        trace.after.tolist(),
    )
