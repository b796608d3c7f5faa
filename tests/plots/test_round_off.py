"""On XOR the delta rule's w shrinks to round-off, which must not be drawn or scored as learning."""

import numpy as np

from app.plots.plane import Plane
from app.runs.view import View
from app.training.history import column
from tests.runs.making import XOR, trained


def plane_at(epoch):
    return Plane(trained(epoch, data=XOR, training={"rule": "delta"}), View(), None)


def test_the_arrow_shrinks_and_then_goes():
    assert plane_at(50).weight_arrow.arrow.length > 20 * plane_at(500).weight_arrow.arrow.length
    late = plane_at(3000)
    assert late.moment.progress.params[0] != 0
    assert (late.weight_arrow, late.field.boundary) == (None, "")
    assert late.notes[0].startswith("w ≈ 0")


def test_the_error_does_not_jump_about():
    errors = column(plane_at(3000).moment.history, "train_error")[20:]
    assert (errors[0], errors[-1], np.count_nonzero(np.diff(errors))) == (0.75, 0.5, 1)
