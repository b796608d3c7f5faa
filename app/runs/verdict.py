"""One or two plain sentences on where a run stands, and why."""

import numpy as np

from app.analysis.separability import Overlap, Separator
from app.engine.arrays import Floats
from app.numerals import counted, percent, show
from app.runs.moment import Moment
from app.runs.planning import Plan
from app.runs.separability import evidence_for, mistake_bound
from app.training.history import column

_LONG_RUN, _POOR_ERROR = 400, 0.2


def verdict(moment: Moment) -> str:
    if moment.plan.obstacle:
        hand_wired = moment.plan.obstacle.field.startswith("model") and moment.plan.dataset.classes
        return f"{_mistakes(moment)} {moment.plan.obstacle.cause}" if hand_wired else moment.plan.obstacle.cause
    match moment.progress.status:
        case "converged":
            return _converged(moment)
        case "cycling":
            return _cycling(moment)
        case "diverged":
            place = f"Diverged in epoch {moment.progress.epoch + 1:,}"
            return f"{place}: {_cause_of_divergence(moment.plan)} The last finite weights are kept."
        case "stopped_early":
            return _stopped(moment)
    return _perceptron_running(moment) if moment.plan.recipe.rule == "perceptron" else _descent_running(moment)


def _divider(plan: Plan) -> str:
    if not plan.features.are_plain:
        return "boundary made of these features"
    return {1: "threshold", 2: "line", 3: "plane"}.get(plan.network.inputs, "hyperplane")


def _is(plan: Plan, kind: type[Separator | Overlap]) -> bool:
    evidence = evidence_for(plan)
    return evidence is not None and isinstance(evidence.finding, kind)


def _wrong_count(moment: Moment) -> int:
    return int(moment.wrong[moment.plan.dataset.training_rows].sum())


def _mistakes(moment: Moment) -> str:
    wrong, rows = _wrong_count(moment), moment.plan.task.examples.training_count
    if not wrong:
        return f"All {rows:,} training points are right."
    return f"{wrong:,} of {rows:,} training points {'is' if wrong == 1 else 'are'} wrong."


def _converged(moment: Moment) -> str:
    bound, progress = mistake_bound(moment), moment.progress
    done = f"Converged after {counted(progress.updates, 'update')}"
    promise = "" if bound is None else f"; the bound was {bound:,}"
    return f"{done}{promise}. Every training point is on its own side."


def _not_separable(plan: Plan) -> str:
    return f"the classes' convex hulls overlap, so no {_divider(plan)} can separate them"


def _cycling(moment: Moment) -> str:
    plan = moment.plan
    repeat = f"Cycling: epoch {moment.progress.epoch:,} ended on weights seen before, so this would repeat for ever."
    if plan.network.outputs > 1:
        return f"{repeat} At least one class cannot be cut off from all the rest by a {_divider(plan)}."
    if plan.recipe.frozen_bias and not _is(plan, Overlap):
        return f"{repeat} With the bias frozen at this value, no weights separate the classes."
    return repeat if _is(plan, Separator) else f"{repeat} The cause: {_not_separable(plan)}."


def _perceptron_running(moment: Moment) -> str:
    plan, progress = moment.plan, moment.progress
    if _is(plan, Overlap):
        return f"Not separable: {_not_separable(plan)}, and the perceptron will never settle. {_mistakes(moment)}"
    if not _wrong_count(moment) and plan.network.outputs == 1:
        return f"{_mistakes(moment)} One clean pass over them will confirm it."
    if not _is(plan, Separator):
        return _mistakes(moment)
    if plan.recipe.frozen_bias:
        return f"Separable, though perhaps not with the bias frozen at this value. {_mistakes(moment)}"
    bound = mistake_bound(moment)
    so_far = (
        "" if bound is None else f" {counted(progress.updates, 'update')} so far; it cannot take more than {bound:,}."
    )
    return f"Separable, but not there yet. {_mistakes(moment)}{so_far}"


def _descent_running(moment: Moment) -> str:
    plan, (loss, error) = moment.plan, moment.scores
    held_out = plan.task.examples.validation_count
    if not plan.dataset.classes:
        standing = f"The training loss is {show(loss[0], 3)}"
        standing += f", and the validation loss {show(loss[1], 3)}." if held_out else "."
    else:
        standing = _mistakes(moment) + (f" Of those held out, {percent(1 - error[1])} are right." if held_out else "")
    return f"{standing} {_remark(moment)}".strip()


def _remark(moment: Moment) -> str:
    """The likeliest reason for what the user sees, where one is known."""
    plan, network = moment.plan, moment.plan.network
    epochs, losses = _losses_since_the_last_edit(moment)
    # This shows long before the weights run away.
    if plan.recipe.follows_batches and len(losses) > 1 and losses[-1] > 10 * max(losses[0], 1):
        if losses[-1] > losses[:-1].max():
            return f"The loss is growing: {_cause_of_divergence(plan)}"
        return f"The loss is far above where it began: steps at a rate of {show(plan.recipe.learning_rate)} overshoot."
    if network.hidden:
        first = moment.layers[0]
        if moment.progress.step and len(first) > 1 and (first == first[0]).all() and not plan.recipe.is_search:
            return "The hidden units started equal, so they get equal updates and stay equal. Use a random start."
        if set(network.activations[:-1]) == {"identity"}:
            return "Identity layers add up to a single linear layer, so nothing can bend."
        if moment.progress.is_settled:
            return "No step lowers the loss any further: this is a minimum, though perhaps only a local one."
        if (since := _flat_since(epochs, losses)) and moment.scores[1][0] > _POOR_ERROR:
            return f"The loss has hardly moved since epoch {since:,}. Another seed or more units may do better."
    elif _is(plan, Overlap):
        return f"Some must be: {_not_separable(plan)}."
    elif _is(plan, Separator) and moment.progress.step:
        if network.loss == "cross_entropy" and not _wrong_count(moment) and not (plan.recipe.l1 or plan.recipe.l2):
            return "On separable data the weights now grow without end, to make the probabilities surer."
        if network.output == "identity" and _wrong_count(moment):
            return "They are separable, but least squares shrinks distances to the targets, not the count of mistakes."
    return "No step lowers the loss any further: this is a minimum." if moment.progress.is_settled else ""


def _losses_since_the_last_edit(moment: Moment) -> tuple[Floats, Floats]:
    """The recorded epochs, and their training losses."""
    history = moment.history[column(moment.history, "epoch") >= moment.origin.first_whole_epoch]
    return column(history, "epoch"), column(history, "train_loss")


def _flat_since(epochs: Floats, losses: Floats) -> int | None:
    """The epoch halfway through a long run, if the loss has stayed within 1% since."""
    if len(epochs) < _LONG_RUN:
        return None
    halfway = epochs.searchsorted((epochs[0] + epochs[-1]) / 2)
    return int(epochs[halfway]) if np.ptp(losses[halfway:]) < 0.01 * losses[-1] else None


def _stopped(moment: Moment) -> str:
    progress, recipe = moment.progress, moment.plan.recipe
    if progress.best_loss is not None and progress.last_rows is None:
        wait = f"the validation loss did not improve for {counted(recipe.patience or 0, 'epoch')}"
        best = (
            f"The weights of epoch {progress.best_epoch:,}, where it was {show(progress.best_loss, 3)}, are restored."
        )
        return f"Stopped early at epoch {progress.epoch:,}: {wait}. {best}"
    if progress.epoch == recipe.stop_epoch:
        return f"Stopped at epoch {progress.epoch:,}, as asked."
    return f"Stopped at epoch {progress.epoch:,}: the training loss reached {show(recipe.stop_loss or 0)}, as asked."


def _cause_of_divergence(plan: Plan) -> str:
    recipe, x = plan.recipe, plan.task.examples.training_inputs
    rate, limit = recipe.learning_rate, 2 * (1 + recipe.momentum)
    if recipe.optimizer == "sgd" and rate * recipe.l2 > limit:
        product = f"learning rate × l2 = {show(rate * recipe.l2)} is above {show(limit)}"
        return f"{product}, so the L2 penalty alone overshoots zero by more each step. Lower one of them."
    cause = f"the learning rate {show(rate)} is too large, so each step overshoots by more than the last."
    is_a_bowl = not plan.network.hidden and plan.network.output == "identity" and plan.task.batch_size == len(x)
    if is_a_bowl and recipe.optimizer == "sgd":
        # Descent is stable below 2 over the bowl's steepest curvature.
        size = np.abs(x).max()
        free = (x[:, :-1] if recipe.frozen_bias else x) / size
        curvature = np.linalg.eigvalsh(free.T @ free)[-1] * size**2 / (len(x) if recipe.reduction == "mean" else 1)
        cause += f" On this data it must stay below {show(limit / (curvature + recipe.l2), 3)}."
    if np.abs(x).max() > 20 and not plan.dataset.is_scaled:
        cause += f" The inputs reach {show(np.abs(x).max(), 3)}; scaling them would help."
    return cause
