"""The network, its curves and its last step, in words."""

import numpy as np

from app.base.numerals import counted, percent
from app.plots.descriptions.description import MOST_ROWS, Description, joined, listed, spoken
from app.plots.naming import is_single_unit, source_name, unit_name
from app.plots.worked import is_one_perceptron, last_update
from app.runs.moment import Moment
from app.runs.view import View
from app.training.history import column

_MOST_WEIGHTS_IN_A_ROW, _MOST_EPOCHS, _MOST_NAMED_POINTS = 9, 8, 3


def describe_network(moment: Moment, view: View) -> Description:
    plan, network = moment.plan, moment.plan.network
    sizes = [*network.hidden, network.outputs]
    kinds = ["hidden"] * len(network.hidden) + ["output"]
    layers = [
        counted(units, f"{network.activation(layer).title} {kind} unit")
        for layer, (units, kind) in enumerate(zip(sizes, kinds, strict=True))
    ]
    units = [(layer, unit) for layer, count in enumerate(sizes) for unit in range(count)]
    sign = -1 if view.threshold else 1
    return Description(
        [f"The diagram shows {counted(network.inputs, 'input')}, then {', then '.join(layers)}."],
        "Each unit's weights" if len(units) <= MOST_ROWS else f"The weights of the first {MOST_ROWS} units",
        ["unit", "weights", "threshold θ" if view.threshold else "bias"],
        [
            [unit_name(plan, layer, unit), _weights(moment, layer, unit), spoken(sign * moment.layers[layer][unit, -1])]
            for layer, unit in units[:MOST_ROWS]
        ],
    )


def _weights(moment: Moment, layer: int, unit: int) -> str:
    weights = moment.layers[layer][unit, :-1]
    if len(weights) > _MOST_WEIGHTS_IN_A_ROW:
        return f"{len(weights):,} weights, from {spoken(weights.min())} to {spoken(weights.max())}"
    return ", ".join(f"{spoken(w)} from {source_name(moment.plan, layer, at)}" for at, w in enumerate(weights.tolist()))


def describe_curves(moment: Moment) -> Description:
    history, plan = moment.history, moment.plan
    if not plan.task.examples.training_count:
        return Description(["The curves are empty."])
    groups = {"train": "training", "validation": "validation"}
    groups = dict(list(groups.items())[: 1 + bool(plan.task.examples.validation_count)])
    sentences = []
    for (group, name), now in zip(groups.items(), moment.scores[0], strict=False):
        losses = column(history, f"{group}_loss")
        lowest = int(np.nan_to_num(losses, nan=np.inf).argmin())
        sentences.append(f"The {name} loss began at {spoken(losses[0])}, and is now {spoken(now)}.")
        if lowest and losses[lowest] < min(now, losses[-1]):
            sentences.append(f"It was lowest at epoch {history[lowest, 0]:,.0f}, at {spoken(losses[lowest])}.")
    shown = history[np.unique(np.linspace(0, len(history) - 1, _MOST_EPOCHS).round().astype(int))]
    measures = {"loss": spoken} | ({"error": percent} if plan.dataset.classes else {})
    columns = {"epoch": [f"{epoch:,.0f}" for epoch in column(shown, "epoch")]} | {
        f"{name} {measure}": [
            "none" if np.isnan(value) else say(value) for value in column(shown, f"{group}_{measure}")
        ]
        for measure, say in measures.items()
        for group, name in groups.items()
    }
    return Description(
        sentences, "The curves, at a few epochs", list(columns), list(zip(*columns.values(), strict=True))
    )


def last_step(moment: Moment, view: View) -> list[str]:
    """What the last step did, and where it or an edit has left a single unit."""
    plan, progress, sentences = moment.plan, moment.progress, []
    if progress.step:
        sentences.append(f"Step {progress.step:,}.")
    if moment.trace and is_one_perceptron(moment) and (update := last_update(moment)):
        outcome = "a mistake" if update.error else "right, so nothing changes"
        sentences.append(
            f"The example {listed(update.x)} has target {spoken(update.target)}. "
            f"Its z was {spoken(update.z)}, and ŷ was {spoken(update.answered)}: {outcome}."
        )
    if is_single_unit(plan) and plan.network.size <= _MOST_WEIGHTS_IN_A_ROW:
        *w, b = progress.params.tolist()
        sentences.append(f"Now w = {listed(w)} and {f'θ = {spoken(-b)}' if view.threshold else f'b = {spoken(b)}'}.")
    return sentences


def standing(moment: Moment) -> list[str]:
    """For a page that has no status line. Of a single example, its numbers say more than a count would."""
    dataset = moment.plan.dataset
    rows = dataset.training_rows
    if len(dataset.x) == 1:
        z, a = moment.answers_to(moment.plan.inputs_for(dataset.x))
        return [f"The output has z = {spoken(z[0, 0])} and a = {spoken(a[0, 0])}."]
    if not len(rows):
        return []
    if not dataset.classes:
        return [f"The training loss is {spoken(moment.scores[0][0])}."]
    wrong = rows[moment.wrong[rows]]
    can_name = 0 < len(wrong) <= _MOST_NAMED_POINTS and dataset.x.shape[1] <= _MOST_NAMED_POINTS
    names = f": {joined([listed(x) for x in dataset.x[wrong]])}" if can_name else ""
    return [f"{len(wrong):,} of {counted(len(rows), 'point')} {'is' if len(wrong) == 1 else 'are'} wrong{names}."]
