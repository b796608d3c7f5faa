"""What is multiplied at the edge where the student has stopped."""

from typing import NamedTuple

import numpy as np

from app.plots.flow.numbers import Flow, Quantity, Weight
from app.plots.formulas import difference


class Term(NamedTuple):
    sign: str  # What stands before it.
    kind: str  # Its colour: `forward`, `backward` or `plain`.
    quantity: Quantity


def factors_at(flow: Flow, at: Weight) -> list[list[Term]]:
    """One or two lines, about whatever has most lately passed along that edge."""
    layer, unit, _ = at
    source, weight = Term("×", "forward", flow.source(at)), Term("×", "plain", flow.weight(at))
    if flow.phase < flow.back_phase(layer):
        return [_line([source, weight], "forward", flow.sent_forward(at))]
    delta = Term("", "backward", _of(flow, flow.delta(layer, unit), layer, unit))
    if flow.reads_a_unit(at) and flow.phase == flow.back_phase(layer - 1):
        return _way_back(flow, at, [delta, weight])
    gradient = _line([delta, source], "backward", flow.gradient(at))
    new = flow.new_weight(at)
    return [gradient, _update(flow, at, new)] if new and flow.now.kind == "update" else [gradient]


def neighbours(flow: Flow, at: Weight) -> tuple[Weight, Weight]:
    """The weights before and after it, going round the whole network."""
    return _moved(flow, at, -1), _moved(flow, at, 1)


def _moved(flow: Flow, at: Weight, by: int) -> Weight:
    network = flow.plan.network
    position = (network.position(*at) + by) % network.size
    layer = max(layer for layer in range(len(flow.layers)) if network.position(layer, 0, 0) <= position)
    return layer, *divmod(position - network.position(layer, 0, 0), network.shapes[layer][1])


def _of(flow: Flow, quantity: Quantity, layer: int, unit: int) -> Quantity:
    return quantity._replace(name=f"{quantity.name} of {flow.name(layer, unit)}")


def _line(terms: list[Term], kind: str, result: Quantity) -> list[Term]:
    is_rounded = result.is_rounded or any(term.quantity.is_rounded for term in terms)
    return [terms[0]._replace(sign=""), *terms[1:], Term("≈" if is_rounded else "=", kind, result)]


def _way_back(flow: Flow, at: Weight, along_the_edge: list[Term]) -> list[list[Term]]:
    layer, unit = at[0] - 1, at[2]
    delta = _of(flow, flow.delta(layer, unit), layer, unit)
    in_the_unit = [Term("×", "plain", _of(flow, flow.slope(layer, unit), layer, unit))]
    if (mask := float(flow.work.layers[layer].mask[unit])) != 1:
        in_the_unit.append(Term("×", "plain", Quantity("dropout's mask", mask)))
    if (senders := len(flow.layers[at[0]])) == 1:
        return [_line(along_the_edge + in_the_unit, "backward", delta)]
    sent = flow.sent_back(at)
    total = sum(flow.sent_back((at[0], sender, unit)).value for sender in range(senders))
    collected = Term("", "backward", Quantity(f"sum from all {senders} edges", total, sent.phase))
    return [_line(along_the_edge, "backward", sent), _line([collected, *in_the_unit], "backward", delta)]


def _update(flow: Flow, at: Weight, new: Quantity) -> list[Term]:
    recipe, old = flow.plan.recipe, Term("", "plain", flow.weight(at))
    is_frozen = recipe.frozen_bias and flow.is_bias(at)
    if flow.batch == 1 and recipe.is_plain_descent and not is_frozen:
        rate = Term("−", "plain", Quantity("rate η", recipe.learning_rate))
        return _line([old, rate, Term("×", "backward", flow.gradient(at))], "plain", new)
    change = difference(np.array(old.quantity.value), np.array(new.value)).item()
    name = "change" if flow.batch == 1 else f"change, from {flow.batch:,} points"
    return _line([old, Term("+", "backward", Quantity(name, change, new.phase))], "plain", new)
