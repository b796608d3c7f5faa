"""What the page shows of a run that reads pictures, against numbers worked out here."""

import base64
import io
import re

import numpy as np
import pytest
from PIL import Image

from app.data import builtin
from app.images.arithmetic import ImageArithmetic
from app.images.diagram import ImageDiagram
from app.playground.scene import Scene
from app.runs.commands import Step
from app.runs.run import Run
from app.runs.setup import Setup
from app.runs.view import View
from tests.images.handwriting import plainly
from tests.playground.visitor import Visitor

DIGITS = builtin.load("digits")


def scene_of(setup, unit, count, **view):
    run = Run.from_setup(Setup.read(setup), View(**view))
    Step(unit=unit, count=count).apply(run)
    return Scene(run)


def values_in(url):
    """From −1 for full orange to 1 for full blue."""
    colours = np.asarray(Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2]))).convert("RGBA"), float)
    return np.sign(colours[..., 2] - colours[..., 0]) * colours[..., 3] / 255


def ink_in(tile):
    picture = np.zeros(tile.shape)
    for opacity, path in tile.greys:
        for across, down in re.findall(r"M(\d+) (\d+)", path):
            picture[int(down), int(across)] = opacity
    return picture


def own_table(height, width, **fields):
    x = np.random.default_rng(0).integers(0, 4, (12, height * width)) // 3 * 255
    return {"x": x.tolist(), "image": [height, width]} | (fields or {"y": ["coat", "<b>boot</b>", "pullover"] * 4})


def visitor_with(client, **setup):
    visitor = Visitor(client)
    visitor.do("configure", changes=setup)
    return visitor


def test_each_tile_is_one_units_weights_row_by_row():
    scene = scene_of({"data": own_table(5, 7), "model": {"hidden": [6]}}, "epoch", 1)
    diagram = ImageDiagram(scene.diagrammed, scene.view, has_controls=True)
    sheet, shown = diagram.sheet, values_in(diagram.weight_pictures)
    for (x, y), unit in zip(sheet.corners, scene.moment.layers[0], strict=True):
        left, top = round((x - sheet.left) / sheet.pixel), round((y - sheet.top) / sheet.pixel)
        expected = (unit[:-1] / diagram.scale).clip(-1, 1).reshape(5, 7)
        assert shown[top : top + 5, left : left + 7] == pytest.approx(expected, abs=0.03)


@pytest.mark.parametrize(("classes", "coding"), [([0, 1], "0/1"), ([3, 8], "-1/+1"), (None, "0/1")])
@pytest.mark.parametrize("mistakes", [4, 7])
def test_the_old_weights_and_the_mistaken_picture_add_up_to_the_new(classes, coding, mistakes):
    setup = {"data": {"name": "digits", "classes": classes}, "training": {"coding": coding}}
    scene = scene_of(setup, "mistake", mistakes)
    arithmetic = ImageArithmetic(scene.worked, scene.view)
    sums, before = arithmetic.pictured(arithmetic.work), scene.moment.trace.before.reshape(-1, 65)
    changed = np.flatnonzero((before != scene.moment.layers[0]).any(axis=1))
    assert len(sums) == len(changed) > 0
    for figure in sums:
        unit = int(re.sub(r"\D", "", figure.unit) or 0)
        old, x, new = figure.terms
        scale = np.abs([before[unit, :-1], scene.moment.layers[0][unit, :-1]]).max()
        added = {"+": 16, "−": -16}[x.sign] * ink_in(x.tile) / scale
        assert values_in(old.tile.url) + added == pytest.approx(values_in(new.tile.url), abs=0.05)
        assert ("added" in figure.remark) == (x.sign == "+")


def test_the_products_for_and_against_add_up_to_z():
    scene = scene_of({"data": {"name": "digits", "classes": [0, 1]}}, "mistake", 3)
    arithmetic = ImageArithmetic(scene.worked, scene.view)
    line = arithmetic.single_unit(arithmetic.work)[0]
    products = scene.moment.trace.before[:-1] * scene.plan.dataset.x[scene.plan.rows[arithmetic.work.position]]
    numbers = [float(one) for one in re.findall(r"-?\d+", line.working.replace("− ", "-"))]
    assert numbers[:2] == [products.clip(0).sum(), products.clip(None, 0).sum()]
    assert sum(numbers) == float(line.result.replace("−", "-"))


def test_a_cell_of_the_confusion_matrix_opens_just_its_pictures(client):
    visitor = visitor_with(client, data={"name": "digits", "validation": 0.3}, training={"learning_rate": 1})
    visitor.do("step", unit="mistake", count=100)
    [layer], held_out = visitor.state["layers"], np.isin(np.arange(1797), visitor.data["validation"])
    said = (DIGITS.x @ np.transpose(layer["weights"]) + layer["bias"]).argmax(axis=1)
    cells = re.findall(r'"cell":\["(\w+)",(\d),(\d)\].*?>(\d+)<', visitor.markup("scores"))
    assert len(cells) == 200
    for group, truth, answer, count in [cell for cell in cells if int(cell[3]) <= 36][::15]:
        visitor.do("look", changes={"shows": "gallery", "cell": [group, int(truth), int(answer)]})
        rows = re.findall(r'alt="Point ([\d,]+)', visitor.markup("gallery"))
        expected = (DIGITS.labels == int(truth)) & (said == int(answer)) & (held_out == (group == "validation"))
        assert [int(row.replace(",", "")) - 1 for row in rows] == np.flatnonzero(expected).tolist()
        assert len(rows) == int(count)
    visitor.do("look", changes={"cell": None, "gallery_page": 999})
    assert f"{(said != DIGITS.labels).sum():,} mistakes" in visitor.text("gallery")


def test_a_drawing_becomes_a_training_point_once_and_undo_takes_it_out(client):
    visitor = Visitor(client, "preset.digits")
    visitor.do("look", changes={"shows": "pad", "drawing": plainly(7)})
    assert visitor.send("add_drawing", y=11).status_code == 422
    visitor.do("add_drawing", y=7)
    data = visitor.data
    assert len(data["x"]) == 1798
    assert data["y"][-1] == 7
    assert 1797 not in data["validation"]
    assert "Point 1,798, labelled “7”" in visitor.text("reading")
    assert "The pad is empty" in visitor.send("add_drawing", y=7).text
    visitor.do("undo")
    assert "1,798" not in visitor.text("reading") + visitor.text("diagram-live")


@pytest.mark.parametrize("drawing", ["L1 1", 'M1 1"/><b>', "M1.5 2", "M1 1" * 2001])
def test_what_is_no_drawing_is_refused(client, drawing):
    assert Visitor(client, "preset.digits").send("look", changes={"drawing": drawing}).status_code == 422


@pytest.mark.slow
@pytest.mark.parametrize(
    "setup",
    [
        {"data": own_table(28, 28), "model": {"hidden": [128, 40, 3]}},
        {"data": own_table(1, 1), "model": {"hidden": [1]}, "training": {"dropout": 0.5}},
        {"data": own_table(3, 28) | {"scale": "standard"}, "training": {"batch_size": 4}},
        {"data": own_table(4, 4), "model": {"features": ["inputs", "squares"]}},
        {"data": own_table(4, 4, y=[0, 1] * 6), "training": {"rule": "logistic"}},
        {"data": own_table(4, 4, targets=[[1]] * 12), "training": {"rule": "delta", "learning_rate": 1e6}},
        {"data": own_table(4, 4, targets=np.eye(12).tolist()), "training": {"rule": "delta"}},
    ],
)
def test_every_panel_can_be_drawn_for_any_table_of_pixels(client, setup):
    visitor = visitor_with(client, **setup)
    visitor.do("look", changes={"shows": "pad", "drawing": plainly(4), "unit": [0, 0]})
    assert "your drawing" in visitor.text("diagram-live").lower() or "features" in setup["model"]
    visitor.do("step", unit="epoch", count=20 if "targets" in setup["data"] else 1)
    for changes in [{"shows": "gallery"}, *({"phase": phase} for phase in range(6)), {"shows": "pad"}]:
        markup = visitor.do("look", changes=changes, panels=["diagram-live", "detail", "gallery", "reading"]).text
        assert not re.search(r"\bnan\b|<b>boot", re.sub(r'"data:[^"]*"', "", markup))
    visitor.do("clear")
    assert 'data-panel="reading"' in client.get(f"/runs/{visitor.run}").text
