"""The working behind a perceptron's kept weights: how the last step went into the average, or tried for the pocket."""

from app.plots.formulas import Equation, difference, vector, with_threshold
from app.runs.moment import Moment


def kept_lines(moment: Moment, names: list[str], threshold: bool) -> list[Equation]:
    """A line for each unit's (w, b). Before keeping has begun there is nothing to tell."""
    if moment.progress.kept_params is None:
        return []
    working, kept = (with_threshold(layers[0], threshold) for layers in (moment.layers, moment.kept_layers))
    steps, is_average = moment.progress.step - moment.progress.kept_step, moment.plan.recipe.keep == "average"
    lines = [Equation(name, "", "", vector(unit)) for name, unit in zip(names, kept, strict=True)]
    if not (is_average and moment.trace and steps > 1):
        return [*lines[:-1], lines[-1]._replace(remark="the average" if is_average else _on_the_pocket(moment))]
    sums = (f"{vector(difference(new, steps * mean))} + {vector(new)}" for new, mean in zip(working, kept, strict=True))
    return [
        line._replace(formula="(sum so far + new) / steps", working=f"({total}) / {steps}")
        for line, total in zip(lines, sums, strict=True)
    ]


def _on_the_pocket(moment: Moment) -> str:
    progress, wrong = moment.progress, f"{moment.wrong_count:,} wrong"
    if moment.trace and progress.kept_step == progress.step:
        return f"the new best, with {wrong}"
    if moment.trace and (progress.previous != progress.params).any():
        return f"still best: {wrong} against {moment.working.wrong_count:,}"
    return f"the best so far, with {wrong}"
