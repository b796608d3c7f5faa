"""Holding a model back too much, or too little."""

from collections.abc import Iterator

import numpy as np

from app.base.numerals import percent, show
from app.diagnosis import cures
from app.diagnosis.causes.suspect import Suspect, trend
from app.diagnosis.symptoms import Symptoms
from app.training.scores import weight_norm


def strong_penalty(s: Symptoms) -> Iterator[Suspect]:
    recipe, params = s.recipe, s.progress.params
    names = [name for name in ("l2", "l1") if getattr(recipe, name)]
    if names:
        strengths = " and ".join(f"{name.upper()} penalty of {show(getattr(recipe, name))}" for name in names)
        overshoots = recipe.optimizer == "sgd" and recipe.learning_rate * recipe.l2 > 2 * (1 + recipe.momentum)
        if s.trouble == "diverging" and not overshoots:
            return
        norm = float(weight_norm(s.network, params))
        evidence = f"The {strengths} pulls every weight towards 0, and ‖w‖ is {show(round(norm, 3), 3)}. {trend(s)}"
        if overshoots:
            evidence = f"Rate × L2 is {show(recipe.learning_rate * recipe.l2)}, so the penalty alone overshoots 0."
        options = []
        for times in (10, 100):
            lower = {name: float(f"{getattr(recipe, name) / times:.1g}") for name in names}
            words = " and ".join(f"{name.upper()} to {show(value)}" for name, value in lower.items())
            options += [cures.training(f"lower {words}", **lower)] if max(lower.values()) <= 0.01 else []
        options = [*options[:1], cures.training("remove the penalty", **dict.fromkeys(names, 0))]
        # How far the penalty alone would have shrunk the weights by now.
        decay = recipe.learning_rate * (recipe.l1 + recipe.l2) * s.progress.step if recipe.follows_batches else np.inf
        is_evident = overshoots or (decay > 1 and recipe.l1 + recipe.l2 >= 0.02)
        yield Suspect("penalty_too_strong", "Too strong a penalty", evidence, options, is_evident)
    if recipe.dropout:
        evidence = f"Each step silences about {percent(recipe.dropout)} of the hidden units. {trend(s)}"
        options = [cures.training("lower dropout to 0.1", dropout=0.1)] if recipe.dropout > 0.2 else []
        options.append(cures.training("switch dropout off", dropout=0))
        yield Suspect("penalty_too_strong", "Too much dropout", evidence, options, recipe.dropout > 0.5)


def stopped_too_soon(s: Symptoms) -> Iterator[Suspect]:
    if s.recipe.patience and s.progress.status == "stopped_early" and s.progress.epoch != s.recipe.stop_epoch:
        evidence = f"A patience of {s.recipe.patience:,} ended training with the loss still at {show(s.fit.loss, 3)}."
        longer = max(30, 10 * s.recipe.patience)
        cure = cures.training(f"raise the patience to {longer:,}", patience=longer)
        yield Suspect("stopped_too_soon", "Stopped too soon", evidence, [cure], is_evident=False)


def overfitting(s: Symptoms) -> Iterator[Suspect]:
    train, held_out = show(s.fit.loss, 3), show(s.fit.validation_loss, 3)
    evidence = f"The loss is {train} on the training points, but {held_out} on those held out."
    stopping = []
    if s.has_turned_up:
        lowest = s.curves.validation.argmin()
        epoch = int(s.curves.epochs[lowest])
        evidence += f" It was {show(s.curves.validation[lowest], 3)} on those at epoch {epoch:,}."
        patience = int(cures.round_rate(max(10, epoch / 2)))
        stopping = [cures.training(f"stop early, with a patience of {patience:,}", patience=patience)]
    strengths = [l2 for l2 in (0.01, 0.001, 0.1, 0.03) if l2 > s.recipe.l2]
    penalties = [cures.training(f"set an L2 penalty of {show(l2)}", l2=l2) for l2 in strengths]
    simpler = [cures.hidden([3])] if sum(s.network.hidden) > 4 else []
    if (degree := s.plan.features.degree) > 2:
        simpler.insert(0, cures.model(f"lower the degree to {degree // 2}", degree=degree // 2, layers=None))
    options = [*penalties[:1], *stopping, *penalties[1:], *simpler]
    yield Suspect("overfitting", "Overfitting", evidence, options, s.has_turned_up, aim="held_out")
