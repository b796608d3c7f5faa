"""Units and layers that the gradient does not get through."""

from collections.abc import Iterator

from app.base.numerals import percent, show
from app.diagnosis import cures
from app.diagnosis.causes.suspect import Suspect, so_many
from app.diagnosis.cures import Cure
from app.diagnosis.symptoms import Symptoms
from app.runs.layer_states import FLAT_SLOPE, LayerState


def dead_count(layers: list[LayerState]) -> int:
    """Of the hidden units."""
    return sum(int(layer.dead.sum()) for layer in layers[:-1])


def dead_output(s: Symptoms) -> Iterator[Suspect]:
    """One that should answer 0 on every point is doing its job."""
    dead = s.layers[-1].dead & (s.plan.task.examples.training_targets > 0).any(axis=0)
    if (count := int(dead.sum())) and not s.recipe.is_search:
        units, whose = so_many(count, len(dead), "output unit"), "its" if count == 1 else "their"
        evidence = f"{units} dead: {whose} z is never above 0 on any training point, so no gradient gets through."
        yield Suspect("dead_units", "A dead output", evidence, [cures.usual_output(s.plan), cures.other_seeds(s.plan)])


def dead_units(s: Symptoms) -> Iterator[Suspect]:
    worst = max((float(layer.dead.mean()) for layer in s.layers[:-1]), default=0)
    if worst >= 0.25 and not s.recipe.is_search:
        count = dead_count(s.layers)
        units, whose = so_many(count, sum(s.network.hidden), "hidden unit"), "its" if count == 1 else "their"
        evidence = f"{units} dead: {whose} z is never above 0 on any training point, so no gradient gets through."
        options: list[Cure | list[Cure]] = [cures.activation("leaky_relu"), cures.other_seeds(s.plan)]
        options += [cures.activation("tanh"), *([cures.widened(s.plan, 8)] if worst >= 0.5 else [])]
        yield Suspect("dead_units", "Dead units", evidence, options, worst >= 0.5)


def vanishing_gradient(s: Symptoms) -> Iterator[Suspect]:
    first, last = s.layers[0].gradient_size, s.layers[-1].gradient_size
    if len(s.network.hidden) < 2 or s.recipe.is_search or not 0 < 30 * first < last:
        return
    evidence = (
        f"The gradient shrinks on its way back through {len(s.layers)} layers, "
        f"from {show(last, 2)} at the output to {show(first, 2)} at the first."
    )
    options = [cures.activation(name) for name in ("tanh", "relu") if set(s.network.activations[:-1]) != {name}]
    options += [options[0].along_with(cures.ADAM)] if s.recipe.optimizer == "sgd" else []
    yield Suspect("vanishing_gradient", "A vanishing gradient", evidence, options, 100 * first < last)


def _can_saturate(s: Symptoms, layers: list[LayerState]) -> list[LayerState]:
    """Cross-entropy cancels the output's slope."""
    learning = layers[:-1] if s.network.loss == "cross_entropy" else layers
    return [layer for layer in learning if layer.activation in ("tanh", "sigmoid")]


def saturation(s: Symptoms, layers: list[LayerState]) -> float:
    return max((float(layer.flat.mean()) for layer in _can_saturate(s, layers)), default=0)


def saturation_in_words(s: Symptoms) -> str:
    slope = f"the slope is below {percent(FLAT_SLOPE)} of its steepest"
    if count := sum(int(layer.saturated.sum()) for layer in s.layers[:-1]):
        return f"{so_many(count, sum(s.network.hidden), 'hidden unit')} saturated: on nearly every point, {slope}."
    worst = max(_can_saturate(s, s.layers), key=lambda layer: layer.flat.mean())
    unit = "the output" if worst is s.layers[-1] else "the average unit of a hidden layer"
    return f"For {unit}, {slope} on {percent(round(worst.flat.mean(), 2))} of the points."


def saturated_units(s: Symptoms) -> Iterator[Suspect]:
    if saturation(s, s.layers) > 0.8 and not s.recipe.is_search:
        options = [cures.activation("leaky_relu")] if s.network.hidden else []
        if s.network.output == "sigmoid" and s.network.loss != "cross_entropy":
            options.insert(0, cures.training("use cross-entropy", loss="cross_entropy"))
        yield Suspect("saturated_units", "Saturated units", saturation_in_words(s), options, is_evident=False)
