"""The curve or the boundary that a formula's points were drawn from."""

import numpy as np

from app.data.formula import formula_of
from app.plots import paths
from app.plots.field import contour
from app.plots.window import Window
from app.runs.planning import Plan

_SAMPLES, _GRID = 600, 160


def true_curve(plan: Plan, window: Window) -> str:
    """A path. A target of two inputs is a surface, and has none."""
    text, dataset = plan.settings.data.formula, plan.dataset
    # A run document may name a formula that its points did not come from.
    if not text or (formula := formula_of(text)).columns != len(dataset.columns):
        return ""
    if formula.gives_classes:
        surface = formula.surface(window.rows_at(window.grid(_GRID)))
        return contour(np.nan_to_num(surface, nan=-1).reshape(_GRID, _GRID))
    if not window.shows_targets:
        return ""
    across = np.linspace(window.low[0], window.low[0] + window.span[0], _SAMPLES)
    spots = window.to_picture(np.stack([across, formula.surface(window.rows_at(across[:, None]))], axis=1))
    # The line breaks where the formula has no value, and where it leaps across the picture as tan does.
    pieces = np.split(spots, np.flatnonzero(~(np.abs(np.diff(spots[:, 1])) < paths.SIDE / 2)) + 1)
    return paths.lines(piece for piece in pieces if len(piece) > 1)
