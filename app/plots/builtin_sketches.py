"""A small picture of each built-in data set."""

from functools import cache

import numpy as np

from app.data.builtin import BUILTINS
from app.data.dataset import Dataset
from app.data.projection import telling_columns
from app.plots import paths
from app.plots.chart import Series
from app.plots.scatter import kinds_of, thinned
from app.plots.window import Window
from app.runs import presets
from app.runs.points import dataset_of

_MOST_POINTS = 90


@cache
def builtin_sketch(name: str) -> list[Series]:
    """Plain dots, which cost far fewer bytes than shapes and look the same at this size."""
    dataset = dataset_of(presets.suggested(name).data)
    if shape := BUILTINS[name].image:
        return [_picture(dataset, shape)]
    window = Window.onto(dataset, telling_columns(dataset) if len(dataset.columns) > 2 else (0, 1))
    rows = thinned(np.arange(len(dataset.x)), _MOST_POINTS)
    spots = window.to_picture(window.places(dataset.x[rows], dataset.targets[rows])) / 10
    kinds = kinds_of(dataset, rows)
    return [Series(str(kind), paths.stamps(spots[kinds == kind])) for kind in np.unique(kinds)]


def _picture(dataset: Dataset, shape: tuple[int, int]) -> Series:
    """The average of one class, with a dot for each dark pixel."""
    average = dataset.x[dataset.labels == 3].mean(axis=0).reshape(shape)
    down, across = np.nonzero(average > 0.45 * average.max())
    return Series("class-3 pixels", paths.stamps(14 + 72 * (np.stack([across, down], axis=1) + 0.5) / shape[::-1]))
