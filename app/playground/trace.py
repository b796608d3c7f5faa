"""The last step's arithmetic, as replies give it. The page shows the same numbers."""

from pydantic import BaseModel, Field

from app.engine.arrays import Floats
from app.runs.moment import Moment
from app.runs.planning import layers_of
from app.runs.setup import Weights
from app.training.trace import ExampleWork

_MOST_EXAMPLES = 32


class LayerTrace(BaseModel):
    inputs: list[float]
    z: list[float]
    a: list[float]
    slope: list[float] = Field(description="f′(z)")
    delta: list[float] = Field(description="∂loss/∂z. For a step output, ŷ − y as −1, 0 or 1.")
    mask: list[float] | None = Field(
        exclude_if=lambda mask: mask is None,
        description="In a hidden layer, dropout's factor. The next layer reads a × mask.",
    )


class ExampleTrace(BaseModel):
    row: int
    target: list[float]
    layers: list[LayerTrace]
    loss: float


class StepTrace(BaseModel):
    rows: list[int] = Field(description="The rows of `x` in the step's batch.")
    examples: list[ExampleTrace] = Field(description=f"The first {_MOST_EXAMPLES} of them, worked through.")
    before: list[Weights]
    gradient: list[Weights] = Field(description="Over the batch, with penalties.")
    change: list[Weights]


def example_trace(moment: Moment, work: ExampleWork) -> ExampleTrace:
    layers = [
        LayerTrace(
            inputs=layer.inputs[:-1].tolist(),
            z=layer.z.tolist(),
            a=layer.a.tolist(),
            slope=layer.slope.tolist(),
            delta=layer.delta.tolist(),
            mask=None if layer is work.layers[-1] else layer.mask.tolist(),
        )
        for layer in work.layers
    ]
    return ExampleTrace(row=moment.plan.rows[work.position], target=work.target.tolist(), layers=layers, loss=work.loss)


def step_trace(moment: Moment) -> StepTrace | None:
    """None at the start and after an edit, when there is no last step to show."""
    trace = moment.trace
    if trace is None:
        return None

    def by_layer(params: Floats) -> list[Weights]:
        return [Weights(**dict(layer)) for layer in layers_of(moment.plan.network, params)]

    return StepTrace(
        rows=moment.plan.rows[trace.rows].tolist(),
        examples=[example_trace(moment, trace.example(i)) for i in range(min(len(trace.rows), _MOST_EXAMPLES))],
        before=by_layer(trace.before),
        gradient=by_layer(trace.gradient()),
        change=by_layer(trace.after - trace.before),
    )
