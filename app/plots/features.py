"""The features that can be switched in the diagram, each with a picture of itself over the plane."""

from typing import NamedTuple

import numpy as np

from app.data.dataset import symbols
from app.data.features import Features
from app.plots import paths, pictures
from app.plots.window import Window

_MOST_COLUMNS = 2  # Three have twelve features, which leaves them to the settings.


class Switch(NamedTuple):
    name: str  # As a set-up spells it.
    words: str
    is_on: bool


class FeaturePicture(NamedTuple):
    url: str  # Its sign and size over the plane.
    curve: str  # Instead, over a single input.


def switch_for(columns: int, name: str, is_on: bool) -> Switch:
    return Switch(name, Features.of(columns, [name]).names(symbols(columns))[0], is_on)


def switches_of(features: Features) -> list[Switch]:
    """In the order that the network reads them. There are none where they would be too many to draw."""
    if features.columns > _MOST_COLUMNS or features.degree > 1:
        return []
    return [switch_for(features.columns, *one) for one in features.each().items()]


def feature_picture(window: Window, name: str, count: int) -> FeaturePicture:
    """Sampled `count` times each way, and scaled so that its largest size is 1."""
    dataset = window.dataset
    scaled = dataset.scaled(window.rows_at(window.grid(count)))
    values = np.nan_to_num(Features.of(len(dataset.columns), [name])(scaled)).reshape(count, count)
    values /= np.abs(values).max() or 1
    if len(dataset.columns) > 1:
        return FeaturePicture(pictures.signed(values, 0.75), "")
    spots = np.stack([np.linspace(0, 1, count), 0.5 - 0.4 * values[0]], axis=1)
    return FeaturePicture("", paths.line(paths.SIDE * spots))
