"""The pictures in one cell of the confusion matrix, or all that are read wrongly."""

from math import ceil
from typing import NamedTuple

import numpy as np

from app.images.ink import ink_of, upright
from app.runs.moment import Moment
from app.runs.view import View

_ON_A_PAGE = 36


class GalleryEntry(NamedTuple):
    row: int
    url: str
    truth: int  # Positions among the classes.
    said: int
    is_held_out: bool


class Gallery(NamedTuple):
    entries: list[GalleryEntry]
    total: int
    held_out: int
    page: int
    pages: int


def gallery_of(moment: Moment, view: View) -> Gallery | None:
    """Those held out come first, since they are the real test."""
    dataset, shape = moment.plan.dataset, moment.plan.image
    if not shape or not dataset.classes:
        return None
    if view.cell:
        group, truth, said = view.cell
        wanted = (dataset.held_out == (group == "validation")) & (dataset.labels == truth) & (moment.predicted == said)
    else:
        wanted = moment.wrong
    held_out = np.flatnonzero(wanted & dataset.held_out)
    rows = np.concatenate([held_out, np.flatnonzero(wanted & ~dataset.held_out)])
    pages = max(ceil(len(rows) / _ON_A_PAGE), 1)
    page, ink = min(view.gallery_page, pages - 1), ink_of(dataset)
    entries = [
        GalleryEntry(
            row,
            ink.picture(upright(dataset.x[row], shape, moment.plan.pixels_by_columns), shape),
            int(dataset.labels[row]),
            int(moment.predicted[row]),
            bool(dataset.held_out[row]),
        )
        for row in rows[page * _ON_A_PAGE :][:_ON_A_PAGE].tolist()
    ]
    return Gallery(entries, len(rows), len(held_out), page, pages)
