"""Fitting the axes and the scaling again, without the user's own rows that have just been erased.

Both travel with a shared run, and both give a row away: an axis ends on its number, and n times the mean, less the rows
that are left, is the row itself.
"""

from dataclasses import replace

import numpy as np

from app.data.dataset import Dataset
from app.engine.arrays import Floats
from app.runs.planning import Plan
from app.runs.points import rescaled
from app.runs.setup import DataOptions

_ENOUGH_TO_SCALE_BY = 8


def refitted(old: Dataset, new: Dataset, options: DataOptions) -> Dataset:
    """`new`, which an edit made of `old`, with no trace in its axes or scaling of the rows that are gone."""
    if options.source or not len(new.x) or not len(lacking(numbers_of(old), numbers_of(new))):
        return new
    # A few clicked points would scale the plane badly, and had no part in a scaling that was there before them.
    if len(new.x) >= _ENOUGH_TO_SCALE_BY or old.is_scaled_like(rescaled(old, options)):
        new = rescaled(new, options)
    return with_refitted_axes(old, new)


def with_refitted_axes(old: Dataset, new: Dataset) -> Dataset:
    """Only those move whose end was fitted to a number that is gone."""
    left = numbers_of(new)
    if not len(left) or not len(gone := lacking(numbers_of(old), left)):
        return new
    is_past = (gone < left.min(axis=0)) | (gone > left.max(axis=0))
    ends = np.concatenate([old.extent, old.extent_without_room])[:, None, : left.shape[1]]
    gives_away = (np.isclose(ends, gone, rtol=1e-9) & is_past).any(axis=(0, 1))
    extent = new.extent.copy()
    columns = np.flatnonzero(gives_away)
    extent[:, columns] = Dataset.of(new.x, new.targets).extent[:, columns]
    return replace(new, extent=extent)


def in_the_scaling_of(new: Plan, old: Plan, params: Floats) -> Floats:
    """Weights that give the same answers, so that the boundary stays where it is.

    There are none for squares, products or sines of the inputs, nor for a frozen bias. Then the weights stay instead.
    """
    was, now, network, params = old.dataset, new.dataset, new.network, params.copy()
    if new.recipe.frozen_bias:
        return params
    layers = network.layers(params)
    if new.features.are_plain:
        for W in layers if network.skip else layers[:1]:
            of_inputs = W[:, -1 - network.inputs : -1]
            W[:, -1] += of_inputs @ was.scaled(now.mean)
            of_inputs *= now.deviation / was.deviation
    if was.target_scaling is not None and now.target_scaling is not None and network.output == "identity":
        layers[-1] *= (was.target_scaling[1] / now.target_scaling[1])[:, None]
        layers[-1][:, -1] += now.scaled_targets(was.target_scaling[0])
    return params


def numbers_of(dataset: Dataset) -> Floats:
    """A row with another class is still the same row."""
    return dataset.x if dataset.classes else np.concatenate([dataset.x, dataset.targets], axis=1)


def lacking(rows: Floats, others: Floats) -> Floats:
    if rows.shape[1] != others.shape[1]:
        return rows
    if np.array_equal(rows, others[: len(rows)]):  # Most edits only add, and this is far quicker than sorting.
        return rows[:0]
    whole_row = np.dtype((np.void, rows.itemsize * rows.shape[1]))
    mine, theirs = (np.ascontiguousarray(one + 0.0).view(whole_row).ravel() for one in (rows, others))
    return rows[~np.isin(mine, theirs)]
