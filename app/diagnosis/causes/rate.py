"""Steps that are too long or too short."""

from collections.abc import Iterator

import numpy as np

from app.base.numerals import counted, show
from app.diagnosis import cures
from app.diagnosis.causes.gradient import dead_count, saturation
from app.diagnosis.causes.suspect import Suspect, follows_a_rate, trend, usual_rate
from app.diagnosis.cures import Cure
from app.diagnosis.symptoms import Symptoms

_LEAST_RATE = 1e-100


def _overshooting(s: Symptoms) -> str | None:
    """The plainest sign that the steps are too long."""
    if s.progress.status == "diverged":
        return f"the weights grew too large in epoch {s.progress.epoch + 1:,}"
    killed, units = dead_count(s.layers) - dead_count(s.starting_layers), sum(s.network.hidden)
    is_brisk = s.recipe.learning_rate > 2 * usual_rate(s) * (1 - s.recipe.momentum)
    has_killed_a_layer = killed > 0 and not s.was_edited and any(one.dead.mean() >= 0.75 for one in s.layers[:-1])
    if (
        is_brisk
        and has_killed_a_layer
        and (s.curves.swing > 0.01 or s.curves.training.max() > 1.1 * s.curves.training[0] or 2 * killed >= units)
    ):
        return f"they have left {dead_count(s.layers)} of {counted(units, 'hidden unit')} dead"
    if is_brisk and not s.was_edited and s.layers[-1].dead.all() and not s.starting_layers[-1].dead.any():
        return "they have left the output dead"
    first, highest = s.curves.training[0], s.curves.training.max()
    if highest > 2 * max(first, s.standard.constant_loss) or s.fit.loss > 1.2 * first:
        return f"the loss went up from {show(first, 3)} to {show(max(highest, s.fit.loss), 3)}"
    is_flattened = saturation(s, s.layers) > 0.8 > 2 * saturation(s, s.starting_layers)
    if is_brisk and is_flattened and not s.was_edited and s.fit.unexplained > 0.9:
        return "they have moved the units to the flat ends of their activation"
    if is_brisk and s.curves.swing > 0.05:
        return (
            f"the loss jumps up and down between {show(s.curves.recent.min(), 3)} and {show(s.curves.recent.max(), 3)}"
        )
    return None


def rate_too_high(s: Symptoms) -> Iterator[Suspect]:
    if not follows_a_rate(s):
        return
    rate, usual, sign = s.recipe.learning_rate, usual_rate(s), _overshooting(s)
    if not sign and rate <= usual and s.curves.swing < 0.05 and s.recipe.momentum <= 0.9:
        return
    ladder = {cures.round_rate(rate / 10), usual, cures.round_rate(usual / 10)}
    if sign and rate <= 10 * usual:
        ladder.add(cures.round_rate(rate / 3))
    options = [cures.rate(s.plan, lower) for lower in sorted(ladder, reverse=True) if lower < min(rate, 11 * usual)]
    steps = f"a rate of {show(rate)}"
    if s.recipe.momentum > 0.9:
        options.insert(0, cures.training("lower the momentum to 0.9", momentum=0.9))
        steps += f" and a momentum of {show(s.recipe.momentum)}"
    evidence = f"Steps at {steps} overshoot: {sign}." if sign else f"Steps at {steps} are too long. {trend(s)}"
    # Short of divergence, a penalty, dropout or the rows' order can make a loss rise as well.
    needs_a_cure = s.trouble != "diverging"
    yield Suspect("rate_too_high", "Too high a rate", evidence, options[: 3 if sign else 1], bool(sign), needs_a_cure)


def lower_rates(s: Symptoms) -> Iterator[Cure]:
    """Round ones, all the way down to the least that a set-up may have."""
    rate = min(cures.round_rate(s.recipe.learning_rate / 3), cures.round_rate(10 * usual_rate(s)))
    while rate >= _LEAST_RATE:
        yield cures.rate(s.plan, rate)
        rate = cures.round_rate(rate / 10)


def rate_too_low(s: Symptoms) -> Iterator[Suspect]:
    rate = s.recipe.learning_rate
    if not s.recipe.follows_batches or s.curves.swing > 0.1:
        return
    if s.recipe.rule == "perceptron":
        # From zeros, the rate only scales the weights.
        if rate * np.abs(s.plan.task.examples.training_inputs).max() < np.abs(s.start).max():
            evidence = f"Steps at a rate of {show(rate)} are small beside the starting weights."
            yield Suspect("rate_too_low", "Too low a rate", evidence, [cures.rate(s.plan, max(1, 10 * rate))], False)
        return
    usual = usual_rate(s)
    first = max(cures.round_rate(10 * rate), usual)
    ladder = [first, cures.round_rate(10 * first)] if first <= 3 * usual else [first, cures.round_rate(3 * rate)]
    options = [cures.rate(s.plan, higher) for higher in ladder if higher <= 100 * usual]
    evidence = f"Steps at a rate of {show(rate)} are too short. {trend(s)}"
    yield Suspect("rate_too_low", "Too low a rate", evidence, options, rate <= usual / 30)


def plain_descent_is_slow(s: Symptoms) -> Iterator[Suspect]:
    if follows_a_rate(s) and s.recipe.optimizer == "sgd" and s.curves.swing <= 0.1:
        evidence = f"Gradient descent takes short steps wherever the gradient is small. {trend(s)}"
        options = [cures.ADAM, cures.brisk_adam(s.plan), cures.LBFGS]
        yield Suspect("rate_too_low", "Steps too short", evidence, options, is_evident=False)
