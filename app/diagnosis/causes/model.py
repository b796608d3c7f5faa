"""Causes in the model: what it cannot represent, however it is trained."""

from collections.abc import Iterator

import numpy as np

from app.diagnosis import cures
from app.diagnosis.capacity import best_fit_of_the_shape, best_linear_fit, overlapping_classes
from app.diagnosis.causes.inputs import worst_column
from app.diagnosis.causes.suspect import Suspect, trend
from app.diagnosis.symptoms import Symptoms
from app.numerals import counted, percent, show
from app.runs.separability import is_separable, least_squares_mistakes
from app.runs.verdict import divider


def frozen_bias(s: Symptoms) -> Iterator[Suspect]:
    if not s.recipe.frozen_bias:
        return
    learned = cures.cured(s.plan, cures.LEARN_THE_BIAS.changes)
    is_proved = is_separable(s.moment) is False and not overlapping_classes(learned)
    biases = np.concatenate([W[:, -1] for W in s.moment.layers])
    if is_proved:
        evidence = f"A {divider(s.plan)} separates the classes, but none whose bias is {show(biases[-1], 3)}."
    elif biases.any():
        evidence = "The biases keep their values, so the weights alone have to make up for them."
    else:
        evidence = "With every bias held at 0, each unit's z is 0 at the origin, wherever the points lie."
    yield Suspect("bias_frozen", "Frozen bias", evidence, [cures.LEARN_THE_BIAS], is_proved)


def cannot_bend(s: Symptoms) -> Iterator[Suspect]:
    if set(s.network.activations[:-1]) - {"identity"}:
        return
    best, is_perceptron = best_linear_fit(s.plan), s.recipe.rule == "perceptron"
    overlap = overlapping_classes(s.plan) if s.plan.dataset.classes else None
    if (s.plan.dataset.classes and not overlap) or (s.standard.is_met_by(best) and not is_perceptron):
        return
    is_evident = is_perceptron or best.unexplained > 0.6 * min(s.fit.unexplained, 1)
    limit = overlap or f"Even the best linear fit leaves {percent(best.unexplained)} of the variance unexplained."
    if s.network.hidden:
        bend = cures.activation("tanh")
        wide = bend.along_with(cures.widened(s.plan, 8))
        evidence = f"Identity layers add up to one linear layer. {limit}"
        options = [bend, bend.along_with(cures.ADAM), wide, wide.along_with(cures.ADAM)]
        yield Suspect("linear_network", "Nothing bends", evidence, options, is_evident)
        return
    options = [
        cures.new_network([4], **({"learning_rate": 1} if s.plan.task.examples.training_count <= 16 else {})),
        cures.new_network([8], optimizer="adam", learning_rate=0.03),
        cures.new_network([16, 16], optimizer="adam"),
    ]
    if s.standard.is_met_by(best):
        # The overlap is noise, so there is no need to bend: only for a rule that settles.
        options = [cures.LOGISTIC]
    if worst_column(s):
        options = [option.along_with(cures.STANDARDISE) for option in options]
    may_be_noise = not is_perceptron and best.unexplained < s.standard.noise.unexplained + 0.4
    if overlap:
        yield Suspect("not_separable", "Not separable", limit, options, is_evident, may_be_noise)
    else:
        yield Suspect("linear_network", "Nothing bends", limit, options, is_evident, may_be_noise)


def missing_inputs(s: Symptoms) -> Iterator[Suspect]:
    features = s.plan.features
    if missing := [name for index, name in enumerate(s.plan.dataset.columns) if (index,) not in features.terms]:
        evidence = f"The model is not given {missing[0]} itself. {trend(s)}"
        cure = cures.model("switch the plain inputs on", features=["inputs", *features.chosen], layers=None)
        yield Suspect("missing_inputs", "An input is switched off", evidence, [cure], is_evident=False)


def output_range(s: Symptoms) -> Iterator[Suspect]:
    low, high = s.network.activation(len(s.network.hidden)).range
    y = s.plan.task.examples.training_targets
    if not s.plan.dataset.classes and np.square(y - y.clip(low, high)).sum() > 0.05 * y.var(axis=0).sum() * len(y):
        evidence = (
            f"The targets go from {show(y.min(), 3)} to {show(y.max(), 3)}, "
            f"but a {s.network.output} output stays between {show(low)} and {show(high)}."
        )
        cure = cures.model("use an identity output", output="identity")
        yield Suspect("output_range", "Targets out of reach", evidence, [cure])


def least_squares(s: Symptoms) -> Iterator[Suspect]:
    if s.fit.error and is_separable(s.moment) and least_squares_mistakes(s.plan):
        evidence = "To least squares, a point far out on its own side is an error too, and it tilts the boundary."
        yield Suspect("least_squares", "The wrong loss", evidence, [cures.LOGISTIC], is_evident=False)


def too_few_units(s: Symptoms) -> Iterator[Suspect]:
    if not s.network.hidden:
        return
    best = best_fit_of_the_shape(s.plan, s.standard)
    if best and (s.standard.is_met_by(best.fit) or best.fit.unexplained < 0.5 * min(s.fit.unexplained, 1)):
        return
    narrowest = min(s.network.hidden)
    wide = [cures.widened(s.plan, least) for least in (4, 8, 16, 32, 64) if least >= 2 * narrowest][:2]
    options = list(wide)
    # A change of optimizer as well would prove nothing about the units, unless the shape is known to fall short.
    if best and s.recipe.optimizer != "adam":
        options += [option.along_with(cures.brisk_adam(s.plan)) for option in wide[-1:]]
    if best and narrowest < 16 and isinstance(s.plan.settings.model.activation, str):
        deep = cures.hidden([max(16, *s.network.hidden)] * max(2, len(s.network.hidden)))
        options.append(deep.along_with(cures.ADAM) if s.recipe.optimizer != "adam" else deep)
    place = "The hidden layer" if len(s.network.hidden) == 1 else "The narrowest layer"
    limit = trend(s)
    if best:
        wrong = round(np.nan_to_num(best.fit.error) * s.plan.task.examples.training_count)
        left = f"{wrong:,} wrong" if wrong else f"{percent(round(best.fit.unexplained, 2))} of the variance unexplained"
        limit = f"Even L-BFGS, from {counted(best.starts, 'start')}, left this shape with {left}."
        if best.fit.error >= s.fit.error > 0 or (not wrong and best.fit.unexplained >= s.fit.unexplained):
            limit = f"Even L-BFGS, from {counted(best.starts, 'start')}, did no better with this shape."
    evidence = f"{place} has {counted(narrowest, 'unit')}. {limit}"
    yield Suspect("too_few_units", "Too few units", evidence, options, is_evident=False)


def conflicting_points(s: Symptoms) -> str | None:
    """The evidence, if equal points with different classes account for every mistake."""
    dataset, rows = s.plan.dataset, s.plan.dataset.training_rows
    if s.trouble != "underfitting" or not s.fit.error > 0:
        return None
    places, place_of = np.unique(dataset.x[rows] + 0.0, axis=0, return_inverse=True)
    counts = np.zeros((len(places), len(dataset.classes)), dtype=int)
    np.add.at(counts, (place_of, dataset.labels[rows]), 1)
    unavoidable = len(rows) - int(counts.max(axis=1).sum())
    if unavoidable < round(s.fit.error * len(rows)):
        return None
    return f"Some points lie in the same place with different classes, so at least {unavoidable:,} must be wrong."
