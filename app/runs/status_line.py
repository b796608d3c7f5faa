"""The status line: the findings of `app.runs.assessment` in words. It decides nothing about the run."""

from typing import Literal, NamedTuple, assert_never

from app.base.numerals import counted, show
from app.runs.assessment import findings as found
from app.runs.assessment.standing import standing
from app.runs.moment import Moment
from app.runs.planning import Plan
from app.runs.separability import divider

Tone = Literal["plain", "good", "warning", "bad"]

_WITH_WHAT_IS_KEPT = {"last": "", "average": "with the averaged weights, ", "best": "with the pocket's weights, "}


class StatusLine(NamedTuple):
    text: str
    tone: Tone
    bound: str = ""  # What the convergence theorem promises, for whoever asks.


def status_line(moment: Moment) -> StatusLine:
    findings, plan = standing(moment), moment.plan
    sentences = [_in_words(finding, plan) for finding in findings] + ([plan.obstacle.cause] if plan.obstacle else [])
    return StatusLine(" ".join(sentences), _tone(findings), _bound(findings))


def _bound(findings: list[found.Finding]) -> str:
    for finding in findings:
        if isinstance(finding, found.Converged | found.Separable) and finding.bound is not None:
            most = counted(finding.bound, "update")
            return f"Here the perceptron cannot make more than {most} in all. It has made {finding.updates:,}."
    return ""


def _tone(findings: list[found.Finding]) -> Tone:
    """Green is for a run that has ended with no point wrong. Play does not flicker: only an ending has a colour."""
    match findings:
        case [found.Cycling() | found.Diverged(), *_] | [found.Stopped() | found.Restored(), _, found.Diverging(), *_]:
            return "bad"
        case [found.Converged() | found.Stopped() | found.Restored(), found.Mistakes() as mistakes, *rest]:
            if mistakes.are_all_held_out or any(isinstance(one, found.OneClassPredicted) for one in rest):
                return "warning"
            return "plain" if mistakes.wrong else "good"
    return "plain"


def _in_words(finding: found.Finding, plan: Plan) -> str:
    match finding:
        case found.Converged() | found.Cycling() | found.Diverged() | found.Restored() | found.Stopped():
            return _ending(finding, plan)
        case found.Mistakes():
            return _mistakes(finding, plan)
        case found.Losses(training, validation):
            held_out = "" if validation is None else f", and the validation loss {show(validation, 3)}"
            units = "" if plan.dataset.target_scaling is None else ", on the standardised targets"
            return f"The training loss is {show(training, 3)}{held_out}{units}."
        case found.OneClassPredicted(label, is_majority):
            return f"Every prediction is {'the majority' if is_majority else 'the same'} class, {label}."
        case found.Diverging(is_growing=is_growing):
            return "The loss is growing." if is_growing else "The loss is far above where it began."
        case found.Overshoot():
            return _overshoot(finding, plan)
    return _reason(finding, plan)


def _ending(ending: found.Ending, plan: Plan) -> str:
    match ending:
        case found.Converged(updates, _, errs_on_held_out):
            rows = " on the training points" if errs_on_held_out else ""
            return f"Converged{rows} after {counted(updates, 'update')}."
        case found.Cycling(epoch):
            repeat = f"Cycling: epoch {epoch:,} ended on weights seen before, so this would repeat for ever."
            if len(plan.dataset.classes) == 2:
                return repeat
            frozen = ", with the biases frozen" if plan.recipe.frozen_bias else ""
            if plan.network.argmax:
                return f"{repeat} No weights make the right unit win on every training point{frozen}."
            return f"{repeat} At least one unit cannot cut its class off from all the rest{frozen}."
        case found.Diverged(epoch):
            return f"Diverged in epoch {epoch:,}. The last finite weights are kept."
        case found.Restored(epoch, best_epoch, loss):
            wait = f"the validation loss did not improve for {counted(plan.recipe.patience or 0, 'epoch')}"
            best = f"The weights of epoch {best_epoch:,}, where it was {show(loss, 3)}, are restored."
            return f"Stopped early at epoch {epoch:,}: {wait}. {best}"
        case found.Stopped(epoch, loss_reached):
            why = "" if loss_reached is None else f": the training loss reached {show(loss_reached)}"
            return f"Stopped at epoch {epoch:,}{why}, as asked."


def _so_many_wrong(wrong: int, rows: int, kind: str) -> str:
    if rows == 1:
        return f"the one {kind} point is {'wrong' if wrong else 'right'}"
    if not wrong:
        return f"all {rows:,} {kind} points are right"
    return f"{wrong:,} of {rows:,} {kind} points {'is' if wrong == 1 else 'are'} wrong"


def _mistakes(mistakes: found.Mistakes, plan: Plan) -> str:
    words = _so_many_wrong(mistakes.wrong, mistakes.rows, "training")
    if mistakes.held_out_rows > 1 and mistakes.rows > 1 and not (mistakes.wrong or mistakes.held_out_wrong):
        words = f"all {mistakes.rows:,} training and {mistakes.held_out_rows:,} held-out points are right"
    elif mistakes.wrong and mistakes.held_out_wrong:
        held_out = f"{mistakes.held_out_wrong:,} of {mistakes.held_out_rows:,} held-out"
        words = f"{mistakes.wrong:,} of {mistakes.rows:,} training and {held_out} points are wrong"
    elif mistakes.held_out_rows:
        link = "and" if bool(mistakes.wrong) == bool(mistakes.held_out_wrong) else "but"
        words += f", {link} {_so_many_wrong(mistakes.held_out_wrong, mistakes.held_out_rows, 'held-out')}"
    words = _WITH_WHAT_IS_KEPT[plan.recipe.keep] + words
    return f"{words[0].upper()}{words[1:]}."


def _overshoot(overshoot: found.Overshoot, plan: Plan) -> str:
    if overshoot.rate_times_l2:
        limit = show(2 * (1 + plan.recipe.momentum))
        product = f"The learning rate × l2 = {show(overshoot.rate_times_l2)} is above {limit}"
        return f"{product}, so the L2 penalty alone overshoots zero by more each step. Lower one of them."
    words = f"The learning rate {show(plan.recipe.learning_rate)} is too large, so the steps overshoot."
    if overshoot.stable_rate:
        words += f" On this data it must stay below {show(overshoot.stable_rate, 3)}."
    if overshoot.largest_input:
        words += f" A step grows with the inputs, which reach {show(overshoot.largest_input, 3)}."
    return words


def _reason(reason: found.Reason, plan: Plan) -> str:
    is_perceptron, has_held_out = plan.recipe.rule == "perceptron", plan.task.examples.validation_count > 0
    match reason:
        case found.OneClassInTraining(label):
            return f"Training sees only one class, {label}. To learn a boundary, it needs a point of another."
        case found.NotSeparable():
            proof = f"the classes' convex hulls overlap, so no {divider(plan)} can separate them"
            if is_perceptron:
                return f"Not separable: {proof}, and the perceptron will never stop."
            return f"Some must be wrong: {proof}."
        case found.FrozenOut():
            points = "the training points" if has_held_out else "the classes"
            proof = f"a {divider(plan)} separates {points}, but none with the bias frozen at this value"
            return f"It will never stop: {proof}." if is_perceptron else f"Some must be wrong: {proof}."
        case found.Separable():
            points = "the training points" if has_held_out else "the classes"
            who = "The working weights have" if plan.recipe.keep != "last" else "The perceptron has"
            frozen = ", even with the bias frozen at this value" if plan.recipe.frozen_bias else ""
            return f"A {divider(plan)} can separate {points}{frozen}. {who} not found one yet."
        case found.AwaitsCleanPass():
            return "One pass with no update will end the training."
        case found.WorkingWeightsAreRight():
            return "The working weights get every training point right, so only the average still moves."
        case found.PullsCancel():
            return _pulls_cancel(reason, plan)
        case found.EqualUnits():
            units = "hidden units" if len(plan.network.hidden) == 1 else "first layer's units"
            return f"The {units} started equal, and they get equal updates, so they stay equal."
        case found.LinearNetwork():
            return "Identity layers add up to a single linear layer, so they cannot bend the result."
        case found.EndlessGrowth():
            return "With the training points separated, the weights grow without end, to make the probabilities surer."
        case found.LeastSquaresErrs(wrong):
            why = "least squares shrinks distances to the targets, not the count of mistakes"
            return f"The training points are separable, but {why}: its best fit gets {wrong:,} wrong."
        case found.Settled():
            return "The optimizer finds no step that lowers the loss any further."
    assert_never(reason)


def _pulls_cancel(cancel: found.PullsCancel, plan: Plan) -> str:
    pulls = f"The {plan.task.examples.training_count:,} points' pulls on the weights cancel"
    if cancel.is_exact:
        return f"{pulls}, so w stays at 0 and every point gets the same output, {show(cancel.output, 3)}."
    left = " The boundary comes from the tiny weights that are left." if cancel.splits_the_points else ""
    return f"{pulls} at w = 0. Now w is almost 0, and every output is almost {show(cancel.output, 3)}.{left}"
