import base64
import io
import re

import numpy as np
import pytest
from PIL import Image
from scipy.spatial import ConvexHull

from app.plots import pictures
from app.plots.axes import Axis
from app.plots.hyperplanes import hull_corners
from app.plots.plane import Plane
from app.runs import presets
from app.runs.commands import Step
from app.runs.run import Run
from app.runs.view import View


def trained(name, epochs):
    run = Run.from_setup(presets.suggested(name))
    Step(unit="epoch", count=epochs).apply(run)
    return run.moment


def corners(path):
    return np.array(re.findall(r"-?[\d.]+", path), dtype=float).reshape(-1, 2)


@pytest.mark.parametrize("name", ["iris", "circle", "breast_cancer"])
@pytest.mark.parametrize("shading", ["regions", "probability"])
def test_the_boundary_lies_where_the_net_input_is_zero(name, shading):
    moment = trained(name, 20)
    plane = Plane(moment, View(shading=shading))
    places = np.array([plane.window.from_picture(spot) for spot in corners(plane.field.boundary)])
    z, _ = moment.answers_to(moment.plan.inputs_for(plane.window.rows_at(places)))
    assert len(places) >= 2
    assert np.abs(z).max() < 0.02


@pytest.mark.parametrize("name", ["moons", "penguins"])
def test_the_shading_under_each_point_is_the_colour_of_its_prediction(name):
    moment = trained(name, 100)
    plane = Plane(moment, View())
    image = Image.open(io.BytesIO(base64.b64decode(plane.field.shading.url.partition(",")[2]))).convert("RGBA")
    pixels = [
        image.getpixel(tuple(spot)) for spot in np.rint(plane.spots * (image.width - 1) / 1000).astype(int).tolist()
    ]
    sure = [
        (bytes(pixel[:3]).hex(), label) for pixel, label in zip(pixels, moment.predicted, strict=True) if pixel[3] > 40
    ]
    assert len(sure) > len(pixels) / 2
    assert all(colour == pictures.COLOURS[label] for colour, label in sure)


def test_xor_becomes_separable_in_hidden_space():
    setup = presets.suggested("xor").merged({"model": {"hidden": [2], "layers": [
        {"weights": [[4, 4], [4, 4]], "bias": [-2, -6]}, {"weights": [[4, -4]], "bias": [-4]}]}})  # fmt: skip
    plane = Plane(Run.from_setup(setup).moment, View(space=0))
    a, b = corners(plane.field.boundary)
    sides = np.sign((plane.spots - a) @ [(b - a)[1], -(b - a)[0]])
    assert (sides * sides[0]).tolist() == [1, -1, -1, 1]


def test_the_units_contributions_and_the_bias_add_up_to_the_fitted_curve():
    moment = trained("wave", 50)
    plane = Plane(moment, View(lines=True))
    heights = {"contribution": [], "fit": [], "residual": []}
    for kind, path in plane.fit:
        heights[kind.split()[0]].append([plane.window.from_picture(spot)[1] for spot in corners(path)])
    assert len(heights["contribution"]) == 5
    assert np.sum(heights["contribution"], axis=0) + moment.layers[-1][0, -1] == pytest.approx(
        heights["fit"][0], abs=2e-3
    )


@pytest.mark.parametrize(
    ("axis", "labels"),
    [
        (Axis(-1.2, 2.3), ["−1", "0", "1", "2"]),
        (Axis(1e6, 1e6 + 0.5, most_ticks=2), ["1000000", "1000000.5"]),
        (Axis(0, 100_000, log=True, whole=True), ["0", "10", "100", "1k", "10k", "100k"]),
        (Axis.from_zero(0.41, most_ticks=3, as_percent=True), ["0%", "20%", "40%", "60%"]),
    ],
)
def test_ticks_are_round_and_distinct(axis, labels):
    assert [tick.label for tick in axis.ticks] == labels


@pytest.mark.parametrize("shape", [(1, 1), (3, 7), (64, 33)])
def test_pillow_reads_back_every_pixel(shape):
    random = np.random.default_rng(0)
    colour, level = random.integers(10, size=shape), random.integers(24, size=shape)
    file = base64.b64decode(pictures.shaded(colour, level / 23, 0.5).partition(",")[2])
    Image.open(io.BytesIO(file)).verify()
    pixels = np.asarray(Image.open(io.BytesIO(file)).convert("RGBA"))
    assert (pixels[..., :3] == np.array([list(bytes.fromhex(one)) for one in pictures.COLOURS])[colour]).all()
    assert np.abs(pixels[..., 3] - 127.5 * level / 23).max() <= 0.5


@pytest.mark.parametrize("seed", range(20))
def test_a_hull_is_scipys(seed):
    random = np.random.default_rng(seed)
    spots = random.normal(size=(500, 2)) if seed % 2 else random.integers(5, size=(12, 2)).astype(float)
    ours, theirs = hull_corners(spots), ConvexHull(spots)
    x, y = ours.T
    assert (x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2 == pytest.approx(theirs.volume)
    assert {*map(tuple, spots[theirs.vertices])} <= {*map(tuple, ours)} <= {*map(tuple, spots)}


def test_the_hull_of_points_in_a_row_is_a_segment():
    assert hull_corners(np.array([[1.0, 1], [3, 3], [0, 0], [2, 2]])).tolist() == [[0, 0], [3, 3]]
    assert hull_corners(np.array([[1.0, 2]])).tolist() == [[1, 2], [1, 2]]
