"""One or two plain sentences on where a run stands, with only such reasons as are proved.

Every frame asks for this, so it trains nothing. The reasons that take a trial are in `app.diagnosis`.
"""

import numpy as np

from app.analysis.separability import Overlap
from app.engine.arrays import Floats
from app.engine.backprop import backward, layer_gradient
from app.engine.losses import scale
from app.engine.network import forward
from app.numerals import counted, percent, show
from app.runs.moment import Moment
from app.runs.planning import Plan
from app.runs.separability import evidence_for, is_separable, least_squares_mistakes, mistake_bound
from app.training.history import column

# Beside the sizes that went into it, a sum this small is nothing.
_NOTHING = 1e-6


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


def divider(plan: Plan) -> str:
    if not plan.features.are_plain:
        return "boundary made of these features"
    return {1: "threshold", 2: "line", 3: "plane"}.get(plan.network.inputs, "hyperplane")


def _overlaps(plan: Plan) -> bool:
    evidence = evidence_for(plan)
    return evidence is not None and isinstance(evidence.finding, Overlap)


def _mistakes(moment: Moment) -> str:
    wrong, rows = moment.wrong_count, moment.plan.task.examples.training_count
    if not wrong:
        return f"All {rows:,} training points are right."
    return f"{wrong:,} of {rows:,} training points {'is' if wrong == 1 else 'are'} wrong."


def _converged(moment: Moment) -> str:
    bound, progress = mistake_bound(moment), moment.progress
    done = f"Converged after {counted(progress.updates, 'update')}"
    promise = "" if bound is None else f"; the bound was {bound:,}"
    return f"{done}{promise}. Every training point is on its own side."


def _not_separable(plan: Plan) -> str:
    return f"the classes' convex hulls overlap, so no {divider(plan)} can separate them"


def _frozen_out(moment: Moment) -> str:
    return f"a {divider(moment.plan)} separates the classes, but none with the bias frozen at this value"


def _cycling(moment: Moment) -> str:
    plan = moment.plan
    repeat = f"Cycling: epoch {moment.progress.epoch:,} ended on weights seen before, so this would repeat for ever."
    if plan.network.outputs > 1:
        frozen = " with its frozen bias" if plan.recipe.frozen_bias else ""
        return f"{repeat} At least one unit cannot cut its class off from all the rest{frozen}."
    if _overlaps(plan):
        return f"{repeat} The cause: {_not_separable(plan)}."
    return f"{repeat} The cause: {_frozen_out(moment)}." if is_separable(moment) is False else repeat


def _perceptron_running(moment: Moment) -> str:
    plan, progress = moment.plan, moment.progress
    if _overlaps(plan):
        return f"Not separable: {_not_separable(plan)}, and the perceptron will never settle. {_mistakes(moment)}"
    if not moment.wrong_count and plan.network.outputs == 1:
        return f"{_mistakes(moment)} One clean pass over them will confirm it."
    if (separable := is_separable(moment)) is None:
        return _mistakes(moment)
    if not separable:
        return f"It will never settle: {_frozen_out(moment)}. {_mistakes(moment)}"
    if plan.recipe.frozen_bias:
        return f"Separable, even with the bias frozen at this value, but not there yet. {_mistakes(moment)}"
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
    remark = _on_the_loss(moment) or (_on_a_network if plan.network.hidden else _on_one_layer)(moment)
    settled = "The optimizer finds no step that lowers the loss any further." if moment.progress.is_settled else ""
    return f"{standing} {remark or settled}".strip()


def _on_the_loss(moment: Moment) -> str | None:
    """This shows long before the weights run away."""
    plan, history = moment.plan, moment.history
    losses: Floats = column(history, "train_loss")[column(history, "epoch") >= moment.origin.first_whole_epoch]
    if not (plan.recipe.follows_batches and len(losses) > 1 and losses[-1] > 10 * max(losses[0], 1)):
        return None
    if losses[-1] > losses[:-1].max():
        return f"The loss is growing: {_cause_of_divergence(plan)}"
    return f"The loss is far above where it began: steps at a rate of {show(plan.recipe.learning_rate)} overshoot."


def _on_a_network(moment: Moment) -> str | None:
    plan, network = moment.plan, moment.plan.network
    now, then = moment.layers[0], network.layers(moment.origin.params)[0]
    has_learned = moment.progress.step > moment.origin.step and not plan.recipe.is_search
    if has_learned and len(now) > 1 and (now == now[0]).all() and (then == then[0]).all():
        units = "hidden units" if len(network.hidden) == 1 else "first layer's units"
        return f"The {units} started equal, and they get equal updates, so they stay equal."
    if set(network.activations[:-1]) == {"identity"}:
        return "Identity layers add up to a single linear layer, so they add no bend."
    return None


def _on_one_layer(moment: Moment) -> str | None:
    plan, recipe, wrong = moment.plan, moment.plan.recipe, moment.wrong_count
    if _pulls_cancel(moment):
        pulls = f"The {plan.task.examples.training_count:,} points' pulls on the weights cancel"
        return f"{pulls}, so w stays at 0 and every point gets the same output, {show(moment.outputs[0, 0], 3)}."
    if _overlaps(plan):
        return f"Some must be wrong: {_not_separable(plan)}."
    if is_separable(moment) is False:
        return f"Some must be wrong: {_frozen_out(moment)}."
    if not (moment.progress.step and is_separable(moment)) or recipe.l1 or recipe.l2 or recipe.frozen_bias:
        return None
    if plan.network.loss == "cross_entropy" and not wrong and recipe.follows_batches:
        return "On separable data the weights now grow without end, to make the probabilities surer."
    if wrong and (fewest := least_squares_mistakes(plan)):
        reason = "least squares shrinks distances to the targets, not the count of mistakes"
        return f"They are separable, but {reason}: its best fit gets {fewest:,} wrong."
    return None


def _pulls_cancel(moment: Moment) -> bool:
    """Whether w is 0, and a full batch leaves it there although single points would move it."""
    task, params = moment.plan.task, moment.progress.params
    x, y = task.examples.training_inputs.T, task.examples.training_targets.T
    w = moment.layers[0][:, :-1]
    if task.batch_size < y.shape[1] or len(w) > 1 or task.recipe.is_search or np.abs(w @ x[:-1, :50]).max() > _NOTHING:
        return False
    delta = backward(task.network, params, forward(task.network, params, x), y)[0]
    total, sizes = (layer_gradient(*pair)[0] for pair in ((delta, x), (np.abs(delta), np.abs(x))))
    return bool(sizes.any() and (np.abs(total * task.movable) <= _NOTHING * sizes).all())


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
    cause = f"the learning rate {show(rate)} is too large, so the steps overshoot."
    is_a_bowl = not plan.network.hidden and plan.network.output == "identity" and plan.task.batch_size == len(x)
    if is_a_bowl and recipe.optimizer == "sgd":
        # Descent is stable below 2 over the bowl's steepest curvature.
        size = np.abs(x).max()
        free = (x[:, :-1] if recipe.frozen_bias else x) / size
        share = scale(plan.network.loss, plan.network.outputs) * plan.task.share(len(x))
        penalty = np.diag(plan.task.penalty.l2[: free.shape[1]]) / size**2
        curvature = np.linalg.eigvalsh(share * free.T @ free + penalty)[-1] * size**2
        cause += f" On this data it must stay below {show(limit / curvature, 3)}."
    if np.abs(x).max() > 20:
        cause += f" A step grows with the inputs, which reach {show(np.abs(x).max(), 3)}."
    return cause
