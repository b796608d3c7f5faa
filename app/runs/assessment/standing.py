"""Where a run stands, with only such reasons as are proved.

Every frame asks for this, so it trains nothing. The reasons that take a trial are in `app.diagnosis`.
"""

import numpy as np

from app.analysis.separability import Overlap
from app.engine.backprop import backward, layer_gradient
from app.engine.losses import scale
from app.engine.network import forward
from app.runs.assessment import findings as found
from app.runs.assessment.learning import Learning, one_class_predicted
from app.runs.moment import Moment
from app.runs.planning import Plan
from app.runs.separability import evidence_for, is_separable, least_squares_mistakes, mistake_bound

# Beside the sizes that went into it, a sum this small is nothing.
_NOTHING = 1e-6
_LARGE_INPUT = 20


def standing(moment: Moment) -> list[found.Finding]:
    """How it ended if it has, how the model does, and why."""
    plan = moment.plan
    if plan.obstacle:
        is_hand_wired = plan.obstacle.field.startswith("model") and plan.dataset.classes
        return [score(moment)] if is_hand_wired else []
    end = ending(moment)
    if isinstance(end, found.Diverged):
        return [end, overshoot(plan)]
    if diverging := Learning(moment).diverging:
        return [one for one in (end, score(moment), diverging, overshoot(plan)) if one]
    why = _reason(moment, end)
    one_class = None if isinstance(why, found.PullsCancel) else one_class_predicted(moment)
    return [one for one in (end, score(moment), one_class, why) if one]


def ending(moment: Moment) -> found.Ending | None:
    progress, recipe = moment.progress, moment.plan.recipe
    match progress.status:
        case "running":
            return None
        case "converged":
            return found.Converged(progress.updates, mistake_bound(moment), errs_on_held_out=bool(moment.wrong.any()))
        case "cycling":
            return found.Cycling(progress.epoch)
        case "diverged":
            return found.Diverged(progress.epoch + 1)
    if progress.best_loss is not None and progress.last_rows is None:
        return found.Restored(progress.epoch, progress.best_epoch, progress.best_loss)
    return found.Stopped(progress.epoch, None if progress.epoch == recipe.stop_epoch else recipe.stop_loss)


def score(moment: Moment) -> found.Mistakes | found.Losses:
    examples = moment.plan.task.examples
    if examples.are_classes:
        wrong, held_out_wrong = moment.wrong_count, moment.held_out_wrong_count
        return found.Mistakes(wrong, examples.training_count, held_out_wrong, examples.validation_count)
    training, validation = moment.scores[0].tolist()
    return found.Losses(training, validation if examples.validation_count else None)


def _reason(moment: Moment, end: found.Ending | None) -> found.Reason | None:
    plan, dataset = moment.plan, moment.plan.dataset
    if dataset.classes and not np.ptp(labels := dataset.labels[dataset.training_rows]):
        return found.OneClassInTraining(dataset.classes[labels[0]])
    if end:
        return None if isinstance(end, found.Converged) else _why_no_boundary(moment)
    if plan.recipe.rule == "perceptron":
        return _why_no_boundary(moment) or _on_a_perceptron(moment)
    why = _on_a_network(moment) if plan.network.hidden else _on_one_layer(moment)
    return why or (found.Settled() if moment.progress.is_settled else None)


def _why_no_boundary(moment: Moment) -> found.NotSeparable | found.FrozenOut | None:
    evidence = evidence_for(moment.plan)
    if evidence and isinstance(evidence.finding, Overlap):
        return found.NotSeparable()
    return found.FrozenOut() if is_separable(moment) is False else None


def _on_a_perceptron(moment: Moment) -> found.Reason | None:
    plan = moment.plan
    if not moment.working.wrong_count:
        # With a unit for each class against the rest, the winner can be right while a unit is still wrong.
        if plan.network.outputs > 1 and not plan.network.argmax:
            return None
        return found.WorkingWeightsAreRight() if plan.recipe.keep == "average" else found.AwaitsCleanPass()
    return found.Separable(moment.progress.updates, mistake_bound(moment)) if is_separable(moment) else None


def _on_a_network(moment: Moment) -> found.Reason | None:
    plan, network = moment.plan, moment.plan.network
    now, then = moment.layers[0], network.layers(moment.origin.params)[0]
    has_learned = moment.progress.step > moment.origin.step and not plan.recipe.is_search
    if has_learned and len(now) > 1 and (now == now[0]).all() and (then == then[0]).all():
        return found.EqualUnits()
    return found.LinearNetwork() if set(network.activations[:-1]) == {"identity"} else None


def _on_one_layer(moment: Moment) -> found.Reason | None:
    plan, recipe, wrong = moment.plan, moment.plan.recipe, moment.wrong_count
    if why := _pulls_cancel(moment) or _why_no_boundary(moment):
        return why
    if not (moment.progress.step and is_separable(moment)) or recipe.l1 or recipe.l2 or recipe.frozen_bias:
        return None
    if plan.network.loss == "cross_entropy" and not wrong and recipe.follows_batches:
        return found.EndlessGrowth()
    return found.LeastSquaresErrs(fewest) if wrong and (fewest := least_squares_mistakes(plan)) else None


def _pulls_cancel(moment: Moment) -> found.PullsCancel | None:
    """w is 0, and a full batch leaves it there although single points would move it."""
    task, params = moment.plan.task, moment.progress.params
    x, y = task.examples.training_inputs.T, task.examples.training_targets.T
    w = moment.layers[0][:, :-1]
    if task.batch_size < y.shape[1] or len(w) > 1 or task.recipe.is_search or np.abs(w @ x[:-1, :50]).max() > _NOTHING:
        return None
    delta = backward(task.network, params, forward(task.network, params, x), y)[0]
    total, sizes = (layer_gradient(*pair)[0] for pair in ((delta, x), (np.abs(delta), np.abs(x))))
    if not (sizes.any() and (np.abs(total * task.movable) <= _NOTHING * sizes).all()):
        return None
    splits = bool(task.examples.are_classes and (moment.predicted != moment.predicted[0]).any())
    return found.PullsCancel(float(moment.outputs[0, 0]), not moment.drawn_params[:-1].any(), splits)


def overshoot(plan: Plan) -> found.Overshoot:
    recipe, x = plan.recipe, plan.task.examples.training_inputs
    limit, size = 2 * (1 + recipe.momentum), float(np.abs(x).max())
    if recipe.optimizer == "sgd" and recipe.learning_rate * recipe.l2 > limit:
        return found.Overshoot(recipe.learning_rate * recipe.l2, None, None)
    stable_rate = None
    is_a_bowl = not plan.network.hidden and plan.network.output == "identity" and plan.task.batch_size == len(x)
    if is_a_bowl and recipe.optimizer == "sgd":
        # Descent is stable below 2 over the bowl's steepest curvature.
        free = (x[:, :-1] if recipe.frozen_bias else x) / size
        share = scale(plan.network.loss, plan.network.outputs) * plan.task.share(len(x))
        penalty = np.diag(plan.task.penalty.l2[: free.shape[1]]) / size**2
        stable_rate = float(limit / np.linalg.eigvalsh(share * free.T @ free + penalty)[-1] / size**2)
    return found.Overshoot(None, stable_rate, size if size > _LARGE_INPUT else None)
