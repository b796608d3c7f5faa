"""A small picture of each built-in data set."""

from functools import cache

import numpy as np

from app.plots import paths
from app.plots.chart import Series
from app.plots.scatter import kinds_of, thinned
from app.plots.window import Window
from app.runs import presets
from app.runs.points import dataset_of

_MOST_POINTS = 90


@cache
def tile(name: str) -> list[Series]:
    """Plain dots, which cost far fewer bytes than shapes and look the same at this size."""
    dataset = dataset_of(presets.suggested(name).data)
    window = Window.onto(dataset, (0, 1))
    rows = thinned(np.arange(len(dataset.x)), _MOST_POINTS)
    spots = window.to_picture(window.places(dataset.x[rows], dataset.targets[rows])) / 10
    kinds = kinds_of(dataset, rows)
    return [Series(str(kind), paths.stamps(spots[kinds == kind])) for kind in np.unique(kinds)]
