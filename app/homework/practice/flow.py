"""A practice problem's flow. It is made from what is given and what the student has got right, never from the key."""

import re
from collections.abc import Mapping

import numpy as np

from app.engine.arrays import Floats
from app.engine.losses import example_losses
from app.homework.problems.marking import mark, read_answer
from app.homework.problems.problem import BIAS_SYMBOLS, Problem, Quantity
from app.plots.flow.numbers import Flow, Weight
from app.plots.phases import Phase, phases_of
from app.training.trace import ExampleWork, LayerWork

# A phase, and perhaps the layer, unit and column of a weight.
_PLACE = re.compile(r"(\d{1,2})(?: (\d{1,2}) (\d{1,2}) (\d{1,2}))?")


def flow_so_far(problem: Problem, answers: Mapping[str, str], place: str = "") -> Flow | None:
    """For a network and one point. `place` is a cell's id, or a place in the figure."""
    plan, network = problem.plan, problem.plan.network
    if not network.hidden or problem.outline.steps > 1 or plan.task.batch_size > 1:
        return None
    known, target = _known(problem, answers), plan.task.examples.targets[0]
    inputs, layers = plan.task.examples.inputs[0], []
    for layer in range(len(network.shapes)):
        z, a, delta = (known[quantity][layer][:, 0] for quantity in ("z", "a", "delta"))
        slope = np.where(np.isnan(a), np.nan, network.activation(layer).slope(a))
        layers.append(LayerWork(inputs, z, a, slope, delta, np.ones_like(a)))
        inputs = np.append(a, 1)
    loss = example_losses(network.loss, network.output, z[:, None], a[:, None], target[:, None]).item()
    return Flow(
        plan,
        network.layers(plan.starting_params()),
        ExampleWork(0, target, layers, a, loss),
        *_phase_and_weight(problem, place),
        after=known["weight"],
        bias=BIAS_SYMBOLS[problem.outline.bias],
        gradients=known["gradient"],
        goes_back=problem.outline.kind != "forward",
    )


def _known(problem: Problem, answers: Mapping[str, str]) -> dict[Quantity, list[Floats]]:
    """Each layer's numbers, as the student wrote them. One that has not earned its mark is NaN."""
    quantities: tuple[Quantity, ...] = ("z", "a", "delta", "gradient", "weight")
    known = {name: [np.full(shape, np.nan) for shape in problem.plan.network.shapes] for name in quantities}
    marks = mark(problem, answers).marks
    for cell in problem.outline.cells:
        if marks.get(cell.id) in ("right", "follows"):
            value = problem.sign(cell.layer, cell.column) * read_answer(answers[cell.id])
            known[cell.quantity][cell.layer][problem.index(cell)] = value
    return known


def _phase_and_weight(problem: Problem, place: str) -> tuple[int, Weight | None]:
    network = problem.plan.network
    phases = phases_of(network)
    for cell in (cell for cell in problem.outline.cells if cell.id == place):
        if cell.column is not None:
            return len(phases) - 1, (cell.layer, cell.unit, cell.column)
        return phases.index(Phase("backward" if cell.quantity == "delta" else "forward", cell.layer)), None
    found = _PLACE.fullmatch(place)
    if not found:
        return 0, None
    weight = (int(found[2]), int(found[3]), int(found[4])) if found[2] else None
    return min(int(found[1]), len(phases) - 1), weight if weight and network.has_weight(*weight) else None
