"""What can be proved about a one-layer model's data before any training: separable or not, and in how many updates."""

from dataclasses import dataclass, field
from threading import Lock
from time import monotonic
from weakref import WeakKeyDictionary

import numpy as np

from app.analysis.fixed_bias import is_separable_with
from app.analysis.separability import Guarantee, Overlap, Separator, guarantee, separate
from app.data.dataset import Dataset
from app.data.features import Features
from app.engine.activations import Tie
from app.runs.moment import Moment
from app.runs.planning import Plan

# A redraw waits no longer than this for the answer. POST /separability has the whole allowance.
_SECONDS = 0.5
_MOST_CELLS = 1_200_000


@dataclass(frozen=True)
class Evidence:
    finding: Separator | Overlap
    guarantee: Guarantee | None
    by_fixed_bias: dict[tuple[float, Tie], bool | None] = field(default_factory=dict)  # By its sign, and the tie.
    least_squares: list[int] = field(default_factory=list)  # Its count of mistakes, once that has been asked for.


_known: WeakKeyDictionary[Dataset, dict[Features, Evidence | None]] = WeakKeyDictionary()
_lock = Lock()


def evidence_for(plan: Plan) -> Evidence | None:
    """None where the question does not arise, or is too large to settle while someone waits."""
    examples = plan.task.examples
    if plan.network.hidden or len(plan.dataset.classes) != 2 or examples.training_inputs.size > _MOST_CELLS:
        return None
    with _lock:
        known = _known.setdefault(plan.dataset, {})
    if plan.features not in known:
        known[plan.features] = _work_out(plan)
    return known[plan.features]


def _work_out(plan: Plan) -> Evidence | None:
    x = plan.task.examples.training_inputs[:, :-1]
    positive = plan.dataset.labels[plan.dataset.training_rows] == 1
    if positive.all() or not positive.any():
        return None
    deadline = monotonic() + _SECONDS
    try:
        finding = separate(x, positive, deadline)
        return Evidence(finding, guarantee(x, positive, deadline) if isinstance(finding, Separator) else None)
    except TimeoutError:
        return None


def is_separable(moment: Moment) -> bool | None:
    """By the weights that this run is free to change. None if that is not known."""
    plan, evidence = moment.plan, evidence_for(moment.plan)
    if evidence is None:
        return None
    if isinstance(evidence.finding, Overlap) or not plan.recipe.frozen_bias:
        return isinstance(evidence.finding, Separator)
    network, biases = plan.network, moment.layers[0][:, -1]
    # Of two outputs the larger wins, and the first wins a tie.
    bias = biases[0] - network.cut if network.outputs == 1 else biases[1] - biases[0]
    tie: Tie = "silent" if network.outputs > 1 else network.tie if network.output == "step" else "fires"
    question = float(np.sign(bias)), tie
    if question not in evidence.by_fixed_bias:
        x, labels = plan.task.examples.training_inputs[:, :-1], plan.dataset.labels[plan.dataset.training_rows]
        try:
            evidence.by_fixed_bias[question] = is_separable_with(bias, x, labels == 1, tie, _SECONDS)
        except TimeoutError:
            evidence.by_fixed_bias[question] = None
    return evidence.by_fixed_bias[question]


def least_squares_mistakes(plan: Plan) -> int:
    """How many training points the delta rule has wrong when it has finished. 0 for any other model."""
    evidence = evidence_for(plan)
    if evidence is None or plan.network.output != "identity":
        return 0
    if not evidence.least_squares:
        x, y = plan.task.examples.training_inputs, plan.dataset.labels[plan.dataset.training_rows]
        evidence.least_squares.append(int(((x @ np.linalg.lstsq(x, y)[0] >= 0.5 - 1e-12) != y).sum()))
    return evidence.least_squares[0]


def mistake_bound(moment: Moment) -> int | None:
    """The most updates that this run can take in all: those before its last edit, and the theorem's from there."""
    recipe = moment.plan.recipe
    if recipe.rule != "perceptron" or recipe.frozen_bias or moment.plan.task.batch_size > 1:
        return None
    evidence = evidence_for(moment.plan)
    if not evidence or not evidence.guarantee:
        return None
    # Of two units that compete, half the difference learns just as a single unit does.
    units = moment.plan.network.layers(moment.origin.params)[0]
    start = units[0] if len(units) == 1 else (units[1] - units[0]) / 2
    most = evidence.guarantee.most_updates(start, recipe.learning_rate)
    return moment.origin.updates + int(most * (1 + 1e-9)) if most < 1e15 else None


def divider(plan: Plan) -> str:
    """What the boundary of one unit is called, on this data."""
    if not plan.features.are_plain:
        return "boundary made of these features"
    return {1: "threshold", 2: "line", 3: "plane"}.get(plan.network.inputs, "hyperplane")
