"""Causes in the model: what it cannot represent, however it is trained."""

from collections.abc import Iterator

import numpy as np

from app.analysis.separability import Separator
from app.base.numerals import counted, percent, show
from app.diagnosis import cures
from app.diagnosis.capacity import best_fit_of_the_shape, best_linear_fit, overlapping_classes
from app.diagnosis.causes.scaling import worst_input, worst_target
from app.diagnosis.causes.suspect import Suspect, trend
from app.diagnosis.symptoms import Symptoms
from app.runs.separability import divider, evidence_for, is_separable, least_squares_mistakes


def frozen_bias(s: Symptoms) -> Iterator[Suspect]:
    if not s.recipe.frozen_bias:
        return
    proof = evidence_for(s.plan)
    is_proved = proof is not None and isinstance(proof.finding, Separator) and is_separable(s.moment) is False
    biases = np.concatenate([W[:, -1] for W in s.moment.layers])
    if is_proved:
        whose = f"whose bias is {show(biases[0], 3)}" if len(biases) == 1 else "with these biases"
        evidence = f"A {divider(s.plan)} separates the classes, but none {whose}."
    elif biases.any():
        evidence = "The biases keep their values, so the weights alone must correct for them."
    else:
        evidence = "With every bias held at 0, a unit's z is 0 whenever its inputs are, wherever the points lie."
    yield Suspect("bias_frozen", "Frozen bias", evidence, [cures.LEARN_THE_BIAS], is_proved)


def cannot_bend(s: Symptoms) -> Iterator[Suspect]:
    # On real targets a squashed output bends too, so the best linear fit says nothing about it.
    if set(s.network.activations[: -1 if s.plan.dataset.classes else None]) - {"identity"}:
        return
    best, is_perceptron = best_linear_fit(s.plan), s.recipe.rule == "perceptron"
    overlap = overlapping_classes(s.plan) if s.plan.dataset.classes else None
    if (s.plan.dataset.classes and not overlap) or (s.standard.is_met_by(best) and not is_perceptron):
        return
    is_evident = is_perceptron or best.unexplained > 0.6 * min(s.fit.unexplained, 1)
    is_plain = s.plan.features.are_plain
    title, fit = ("Nothing bends", "linear fit") if is_plain else ("Too simple a model", "fit of these features")
    limit = overlap or f"Even the best {fit} leaves {percent(best.unexplained)} of the variance unexplained."
    if s.network.hidden:
        bend = cures.activation("tanh")
        wide = bend.along_with(cures.widened(s.plan, 8))
        evidence = f"Identity layers add up to one linear layer. {limit}"
        options = [bend, bend.along_with(cures.ADAM), wide, wide.along_with(cures.ADAM)]
        yield Suspect("linear_network", title, evidence, options, is_evident)
        return
    options = [
        cures.new_network([4], **({"learning_rate": 1} if s.plan.task.examples.training_count <= 16 else {})),
        cures.new_network([8], optimizer="adam", learning_rate=0.03),
        cures.new_network([16, 16], optimizer="adam"),
    ]
    if s.standard.is_met_by(best):
        # The overlap is noise, so there is no need to bend: only for a rule that settles.
        options = [cures.LOGISTIC]
    if worst_input(s):
        options = [option.along_with(cures.STANDARDISE) for option in options]
    if worst_target(s):
        options = [option.along_with(cures.STANDARDISE_TARGETS) for option in options]
    may_be_noise = not is_perceptron and best.unexplained < s.standard.noise.unexplained + 0.4
    if overlap:
        yield Suspect("not_separable", "Not separable", limit, options, is_evident, may_be_noise)
    else:
        yield Suspect("linear_network", title, limit, options, is_evident, may_be_noise)


def missing_inputs(s: Symptoms) -> Iterator[Suspect]:
    features, names = s.plan.features, s.plan.dataset.columns
    used, plain = {*features.sines}.union(*features.terms), {term[0] for term in features.terms if len(term) == 1}
    options = [cures.model("switch the plain inputs on", features=["inputs", *features.chosen], layers=None)]
    if unused := [name for column, name in enumerate(names) if column not in used]:
        evidence = f"The model is not given {_listed(unused)} in any form. {trend(s)}"
        # What was chosen for one column may be just what the others need.
        if kinds := sorted({kind for kind, _ in features.singles} - {"inputs"}):
            whole = [*features.chosen, *kinds]
            options.insert(0, cures.model(f"switch all the {' and '.join(kinds)} on", features=whole, layers=None))
        yield Suspect("missing_inputs", "An input is switched off", evidence, options, needs_a_cure=True)
    elif hidden := [name for column, name in enumerate(names) if column not in plain]:
        evidence = f"The model is given features made from {_listed(hidden)}, but not the plain values. {trend(s)}"
        yield Suspect("missing_inputs", "An input is switched off", evidence, options, is_evident=False)


def _listed(names: list[str]) -> str:
    return " and ".join(names) if len(names) <= 2 else f"{names[0]} and {len(names) - 1:,} other inputs"


def output_range(s: Symptoms) -> Iterator[Suspect]:
    low, high = s.network.activation(len(s.network.hidden)).range
    y = s.plan.task.examples.training_targets
    if s.plan.dataset.classes or np.square(y - y.clip(low, high)).sum() <= 0.05 * y.var(axis=0).sum() * len(y):
        return
    targets = "targets" if s.plan.dataset.target_scaling is None else "standardised targets"
    reach = f"stays between {show(low)} and {show(high)}" if np.isfinite(high) else f"never goes below {show(low)}"
    output = s.network.activation(len(s.network.hidden)).title
    evidence = f"The {targets} go from {show(y.min(), 3)} to {show(y.max(), 3)}, but a {output} output {reach}."
    options = [cures.IDENTITY_OUTPUT]
    if worst_target(s):
        options.append(cures.IDENTITY_OUTPUT.along_with(cures.STANDARDISE_TARGETS))
    yield Suspect("output_range", "Targets outside the output's range", evidence, options)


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
        if best.fit.unexplained >= s.fit.unexplained and not best.fit.error < s.fit.error:
            limit = f"Even L-BFGS, from {counted(best.starts, 'start')}, did no better with this shape."
    evidence = f"{place} has {counted(narrowest, 'unit')}. {limit}"
    yield Suspect("too_few_units", "Too few units", evidence, options, is_evident=False)
