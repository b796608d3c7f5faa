"""A drawing becomes a picture like the table's own."""

import numpy as np
import pytest
from PIL import Image, ImageDraw
from scipy import ndimage

from app.data import builtin
from app.data.dataset import Dataset
from app.images.drawing import Framing, inked, row_of, strokes_of
from app.images.reading import PictureReading, drawn_row
from app.runs import presets
from app.runs.moment import Moment
from app.runs.run import Run
from tests.images.handwriting import many, plainly

DIGITS = builtin.load("digits")


def framing(pictures):
    x = pictures.reshape(len(pictures), -1).astype(float)
    return Framing.of(Dataset.of(x, np.zeros((len(x), 1))), pictures.shape[1:])


def drawn(drawing, pictures):
    return row_of(drawing, framing(pictures)).reshape(pictures.shape[1:])


def test_the_suggested_network_reads_those_held_out_and_most_drawings():
    plan = Run.from_setup(presets.suggested("digits")).plan
    moment = Moment.trained(plan, 20, float("inf"))
    assert moment.scores[1][1] <= 0.05
    right = [
        PictureReading(plan, moment.progress.params, drawn_row(plan, one)).said == digit for digit, one in many(12)
    ]
    assert np.mean(right) > 0.8


def test_where_and_how_large_it_is_drawn_hardly_matters():
    pictures = DIGITS.x.reshape(-1, 8, 8)
    large, small = drawn(plainly(2), pictures), drawn(plainly(2, size=5, at=(30, 160)), pictures)
    assert np.abs(large - small).mean() < 0.5 < np.abs(large - drawn(plainly(5), pictures)).mean()
    assert set(large.ravel()) <= set(range(17))


def test_it_takes_the_size_the_place_and_the_paper_of_the_table():
    pictures = np.full((50, 28, 20), 255)
    pictures[:, 2:18, 3:19] -= 15 * np.kron(DIGITS.x[:50].reshape(-1, 8, 8), np.ones((2, 2))).astype(int)
    ink, usual = 255 - drawn(plainly(0), pictures), 255 - pictures.mean(axis=0)
    assert ink[0, 0] == 0
    assert ndimage.center_of_mass(ink) == pytest.approx(ndimage.center_of_mass(usual), abs=0.5)
    assert (ink > 100).any(axis=1).sum() == pytest.approx(16, abs=1)
    assert ink.sum() == pytest.approx(usual.sum(), rel=0.25)


def test_where_the_tables_pictures_lie_anywhere_a_drawing_stays_put():
    pictures = np.zeros((12, 12, 12))
    for column, picture in enumerate(pictures):
        picture[: 3 + column % 4 * 3, column] = 1
    assert ndimage.center_of_mass(drawn("M40 20L40 80", pictures)) == pytest.approx((2.5, 1.9), abs=0.3)


@pytest.mark.parametrize("drawing", ["M5 5", "M0 100L200 100", "M100 0L100 200", "M999 999L0 0"])
@pytest.mark.parametrize("pictures", [DIGITS.x.reshape(-1, 8, 8), np.zeros((3, 5, 5)), np.eye(28)[:, None, :]])
def test_a_dot_or_a_line_gives_ink_whatever_the_table(drawing, pictures):
    picture = drawn(drawing, pictures)
    assert np.isfinite(picture).all()
    assert 0 <= picture.min() <= picture.max() <= max(pictures.max(), 1)
    assert picture.any()


@pytest.mark.parametrize("digit", [0, 4, 7])
def test_a_stroke_covers_what_pillows_does(digit):
    strokes, canvas = [28 * stroke for stroke in strokes_of(plainly(digit))], Image.new("L", (896, 896))
    draw = ImageDraw.Draw(canvas)
    for stroke in strokes:
        points = [*map(tuple, stroke * 32)]
        draw.line(points, fill=255, width=64)
        for point in points:
            draw.circle(point, 31.5, fill=255)
    assert inked(strokes, 2, (28, 28)) == pytest.approx(np.asarray(canvas.reduce(32)) / 255, abs=0.12)


def test_a_line_with_round_ends_has_the_area_that_geometry_gives():
    assert inked([np.array([[2, 2], [5, 6.0]])], 1, (8, 8)).sum() == pytest.approx(5 + np.pi / 4, rel=0.01)
