"""What every cause gives: its evidence and its cures. Evidence is shown as it stands, so it must be true."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from app.base.numerals import show
from app.diagnosis import cures
from app.diagnosis.cures import Cure
from app.diagnosis.grades import Aim
from app.diagnosis.symptoms import Symptoms

Cause = Literal[
    "not_separable", "bias_frozen", "unscaled_inputs", "dead_units", "saturated_units", "vanishing_gradient",
    "small_start", "large_start", "symmetric_start", "rate_too_high", "rate_too_low", "penalty_too_strong",
    "too_few_units", "local_minimum", "linear_network", "overfitting", "least_squares", "output_range",
    "stopped_too_soon", "missing_inputs", "conflicting_points", "unscaled_targets", "sorted_rows",
    "unrepresentative_split", "imbalanced_classes", "no_signal", "unexplained",
]  # fmt: skip


class Suspect(NamedTuple):
    cause: Cause
    title: str
    evidence: str
    cures: Sequence[Cure | list[Cure]]  # The smallest change first. Those in a list train as one stack.
    is_evident: bool = True  # Whether the measurements convict it. Otherwise it takes a cure that works.
    needs_a_cure: bool = False  # Whether, evident or not, it is no fault unless some cure helps.
    aim: Aim = "fit"


def trend(s: Symptoms) -> str:
    before, since = s.curves.training[s.curves.halfway], f"since epoch {int(s.curves.epochs[s.curves.halfway]):,}"
    if show(before, 3) == show(s.fit.loss, 3):
        return f"The loss is {show(s.fit.loss, 3)}, as it was at epoch {int(s.curves.epochs[s.curves.halfway]):,}."
    verb = "risen" if s.fit.loss > before else "gone" if s.fit.loss < 0.8 * before else "only gone"
    return f"The loss has {verb} from {show(before, 3)} to {show(s.fit.loss, 3)} {since}."


def so_many(count: int, total: int, noun: str) -> str:
    """The start of a sentence, up to its verb."""
    if count == total:
        return f"The only {noun} is" if total == 1 else f"{'Both' if total == 2 else f'All {total}'} {noun}s are"
    return f"{count} of {total} {noun}s {'is' if count == 1 else 'are'}"


def follows_a_rate(s: Symptoms) -> bool:
    return s.recipe.follows_batches and s.recipe.rule != "perceptron"


def usual_rate(s: Symptoms) -> float:
    return cures.cured(s.plan, {"training": {"learning_rate": None}}).recipe.learning_rate
