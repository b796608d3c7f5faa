"""Pictures stored column by column keep that order, and are drawn upright."""

import numpy as np

from app.images.gallery import gallery_of
from app.images.reading import PictureReading
from app.images.tiles import inked, signed
from app.runs.view import View
from tests.runs.making import trained

PICTURES = np.random.default_rng(0).choice([0, 0, 255], (6, 4, 3))


def test_both_orders_show_the_same_pictures():
    def shown(order, pictures):
        data = {"x": pictures.reshape(6, 12).tolist(), "y": [0, 1] * 3, "image": [4, 3], "pixel_order": order}
        moment = trained(0, data=data)
        plan, first = moment.plan, moment.plan.dataset.x[0]
        drawing = PictureReading.asked_for(moment, View(shows="pad", drawing="M10 10L10 90L60 90"))
        return inked(plan, first), signed(plan, first), gallery_of(moment, View()).entries, inked(plan, drawing.pixels)

    assert shown("columns", PICTURES.mT) == shown("rows", PICTURES)
