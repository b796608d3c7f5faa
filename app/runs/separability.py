"""What can be proved about a one-layer model's data before any training: separable or not, and in how many updates."""

from dataclasses import dataclass
from threading import Lock
from time import monotonic
from weakref import WeakKeyDictionary

from app.analysis.separability import Guarantee, Overlap, Separator, guarantee, separate
from app.data.dataset import Dataset
from app.data.features import Features
from app.runs.moment import Moment
from app.runs.planning import Plan

# A redraw waits no longer than this for the linear programme. POST /separability has the whole allowance.
_SECONDS = 0.5
_MOST_CELLS = 1_200_000


@dataclass(frozen=True)
class Evidence:
    finding: Separator | Overlap
    guarantee: Guarantee | None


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


def mistake_bound(moment: Moment) -> int | None:
    """The most updates that this run can take in all: those before its last edit, and the theorem's from there."""
    recipe = moment.plan.recipe
    if recipe.rule != "perceptron" or recipe.frozen_bias or moment.plan.task.batch_size > 1:
        return None
    evidence = evidence_for(moment.plan)
    if not evidence or not evidence.guarantee:
        return None
    most = evidence.guarantee.most_updates(moment.origin.params, recipe.learning_rate)
    return moment.origin.updates + int(most * (1 + 1e-9)) if most < 1e15 else None
