"""What a generator really does, drawn on the plane: its boundary, or its curve without the noise."""

from functools import lru_cache

import numpy as np

from app.data import builtin, generators
from app.data.formula import formula_of
from app.engine.arrays import Floats
from app.plots import paths
from app.plots.field import contour
from app.plots.window import Window
from app.runs.setup import DataOptions

_GRID, _CLEAN_POINTS, _LEAST_BLUR = 48, 900, 0.05


def truth_of(data: DataOptions, window: Window) -> str:
    """An SVG path, which is empty where the plane cannot show it."""
    name = str(data.name)
    if not data.source or data.columns or data.classes or not (window.shows_targets or window.dataset.classes):
        return ""
    if window.shows_targets:
        clean = data.source.load(_CLEAN_POINTS, noise=0)
        _, ascending = np.unique(clean.x, return_index=True)
        return paths.line(window.to_picture(window.places(clean.x, clean.targets))[ascending[::4]])
    grid = window.rows_at(window.grid(_GRID))
    if data.formula:
        return contour(np.nan_to_num(formula_of(data.formula).surface(grid), nan=-1).reshape(_GRID, _GRID))
    if rule := generators.RULES.get(name):
        return contour(rule(grid[:, 0], grid[:, 1], data.seed).reshape(_GRID, _GRID))
    noise = data.source.noise if data.noise is None else data.noise
    return _likeliest_class_boundary(name, max(noise, _LEAST_BLUR), grid.tobytes())


@lru_cache(maxsize=16)
def _likeliest_class_boundary(name: str, noise: float, grid: bytes) -> str:
    """A class's density is its clean points, each blurred by the noise. No boundary makes fewer mistakes."""
    clean = builtin.load(name, _CLEAN_POINTS, noise=0)
    places = np.frombuffer(grid).reshape(-1, 2)
    densities = np.array([log_density(places, clean.x[clean.labels == label], noise) for label in clean.classes])
    leads = [own - np.delete(densities, label, axis=0).max(axis=0) for label, own in enumerate(densities)]
    return "".join(contour(lead.reshape(_GRID, _GRID)) for lead in leads[1:])


def log_density(places: Floats, points: Floats, noise: float) -> Floats:
    """ln Σ exp(−‖place − point‖²/2σ²) at each place. The nearest point is taken out first, or far away all are 0."""
    nearness = sum(np.square(places[:, i, None] - points[:, i]) for i in (0, 1)) / np.array(-2 * noise**2)
    nearest = nearness.max(axis=1)
    return np.asarray(nearest + np.log(np.exp(nearness - nearest[:, None]).sum(axis=1)))
