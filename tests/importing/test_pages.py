"""The routes behind “Your data”: the preview, typed points, formulas and set-ups."""

import json
import re

import pytest

from tests.data.tables.samples import NAMES, ROWS, text, workbook
from tests.data.tables.test_words import PEOPLE
from tests.playground.visitor import Visitor

CARS = "weight,cylinders,horsepower,mpg\n" + "".join(
    f"{2000 + 97 * i},{4 + 2 * (i % 3)},{60 + 11 * i % 70},{40 - 1.25 * i}\n" for i in range(15)
)


def shown_in(reply):
    """A preview's markup, and the points that it would load."""
    loads = re.search("data-loads='(.*?)'", reply.raise_for_status().text)
    return {"html": reply.text, "data": loads and json.loads(loads[1])}


def preview(client, content, **choices):
    return shown_in(client.post("/importing/preview", content=content, params=choices))


def formula(client, typed):
    return shown_in(client.post("/importing/formula", data={"formula": typed}))


def loaded(client, content, **choices):
    visitor = Visitor(client)
    reply = client.post(
        f"/importing/use/{visitor.run}/{visitor.visit}", content=content, params=choices, headers=visitor.headers
    )
    visitor.run = reply.json()["id"]
    return visitor


def data_of(visitor):
    return visitor.client.get(f"/api/v1/runs/{visitor.run}/export").json()["setup"]["data"]


def test_unticking_a_column_leaves_the_label_and_outlives_another(client):
    data = preview(client, CARS, label="mpg", untick=1)["data"]
    assert (data["columns"], data["targets"][0]) == (["weight", "horsepower"], [40])
    assert preview(client, CARS, untick=1)["data"] == data
    assert preview(client, CARS, untick=1, label="weight")["data"]["columns"] == ["horsepower", "mpg"]


def test_the_worked_example_with_two_targets_is_read(client):
    data = preview(client, "x1,x2,y1,y2\n0.05,0.10,0.01,0.99")["data"]
    assert (data["x"], data["targets"]) == ([[0.05, 0.1]], [[0.01, 0.99]])


def test_an_empty_sheet_leaves_the_choice_of_sheet(client):
    html = preview(client, workbook(Trees=[NAMES, *ROWS], Blank=[]), sheet="Blank")["html"]
    assert 'name="sheet"' in html
    assert "It is empty" in html


def test_a_doubt_is_a_button_and_not_a_query(client):
    html = preview(client, CARS, label="cylinders")["html"]
    assert 'name="task" value="regression">predict a number' in html
    assert "task=" not in html


def test_text_that_is_not_unicode_puts_the_encoding_above_the_names(client):
    html = preview(client, "Temp (°C),size (µm),class\n1.5,2,a\n2.5,1,b\n".encode("cp1252"))["html"]
    assert html.index('name="encoding"') < html.index("<table") < html.index("<details")
    assert "size (µm)" in html


def test_a_large_table_is_used_as_the_file_and_not_sent_back(client):
    content = text([[*((i * j) % 17 / 2 for j in range(1, 11)), i % 2] for i in range(2100)])
    assert preview(client, content)["data"] is None
    assert len(data_of(loaded(client, content))["x"]) == 2100


def test_words_carry_through_to_the_weights_and_the_model(client):
    visitor = loaded(client, PEOPLE)
    layers = [{"weights": [[0, 0, 0, 0, 2]], "bias": [-1]}]
    visitor.do("configure", changes={"data": {"scale": "none"}, "model": {"layers": layers}})
    assert "town: Rome" in visitor.text("weights")
    assert "town: Rome 2" in visitor.text("diagram-live")
    model = {}
    exec(client.get(f"/api/v1/runs/{visitor.run}/model.py").text, model)
    assert model["predict"]([[30, "no", "Rome"], [30, "no", "Oslo"]]) == ["pass", "fail"]
    answers = [
        client.post(f"/exports/try/{visitor.run}", data={"x": ["30", "no", town]}).text for town in ("Rome", "Oslo")
    ]
    assert ("pass" in answers[0], "fail" in answers[1]) == (True, True)


def test_our_own_points_come_back_unchanged(client):
    content = "=a,b,class\n1.5,2,+ve\n2.5,1,-ve\n"
    data = preview(client, client.get(f"/api/v1/runs/{loaded(client, content).run}/points.csv").content)["data"]
    assert (data["columns"], data["y"]) == (["=a", "b"], ["+ve", "-ve"])


def type_points(visitor, *rows, has_classes=True):
    return visitor.send(
        "type_points", columns=["x₁", "x₂"], has_classes=has_classes, rows=[{"cells": row.split(" ")} for row in rows]
    )


def test_correcting_a_typed_point_lets_training_carry_on(client):
    visitor = Visitor(client, "preset.xor")
    visitor.do("step")
    type_points(visitor, "0 0 0", "0 1 1", "1 0 1", "3/4 1 0", "  ")
    assert (data_of(visitor)["x"][3], visitor.state["step"]) == ([0.75, 1], 1)


def test_typed_points_may_have_two_targets(client):
    visitor = Visitor(client)
    type_points(visitor, "0.05 0.10 0.01 0.99", has_classes=False)
    assert data_of(visitor)["targets"] == [[0.01, 0.99]]


def test_a_mistyped_cell_is_named(client):
    assert "Row 2, column 2" in type_points(Visitor(client), "0 0 a", "1 one b").text


def test_a_formula_shows_its_true_curve_or_its_mistake(client):
    wrong, right = formula(client, "x2 > 3x1"), formula(client, "x2 > 3*x1")
    assert wrong["data"] is None
    assert "A product needs its *" in wrong["html"]
    visitor = Visitor(client)
    visitor.do("configure", changes={"data": right["data"]})
    assert "true-curve" in visitor.markup()


@pytest.mark.parametrize("wrapped", [False, True])
def test_a_setup_without_a_format_opens_with_its_network(client, wrapped):
    visitor, layers = Visitor(client), [{"weights": [[2.0, -3.0]], "bias": [0.5]}]
    setup = {"data": {"x": [[0, 1], [1, 0]], "y": [0, 1]}, "model": {"layers": layers}}
    content = json.dumps({"setup": setup} if wrapped else setup)
    visitor.run = client.post("/importing/open", content=content, headers=visitor.headers).json()["id"]
    assert visitor.state["layers"] == layers


@pytest.mark.parametrize(("name", "words"), [("digits", "first principal component"), ("iris", "petal")])
def test_a_wide_table_says_which_view_it_opens_on(client, name, words):
    visitor = Visitor(client)
    visitor.do("configure", changes={"data": {"name": name}})
    assert words in visitor.text("plane-points")


def line_of(rows):
    return text([["x", "price"], *([i % 7 / 4, 1000 + 37.5 * i] for i in range(rows))])


@pytest.mark.parametrize(
    ("rows", "choices", "held_out"),
    [(29, {}, 0), (30, {}, 6), (30, {"held_out": 0}, 0), (10, {"held_out": 0.3}, 3)],
)
def test_only_a_table_of_thirty_rows_is_split_unasked(client, rows, choices, held_out):
    shown = preview(client, line_of(rows), **choices)["html"]
    assert len(data_of(loaded(client, line_of(rows), **choices)).get("validation", [])) == held_out
    assert (f"({held_out} rows)" if held_out else "none") in re.search(r'(?s)"held_out".*? selected>(.*?)<', shown)[1]


def test_a_files_own_split_comes_back_unless_it_is_refused(client):
    visitor = loaded(client, line_of(10), held_out=0.3)
    content = client.get(f"/api/v1/runs/{visitor.run}/points.csv").content
    assert preview(client, content)["data"]["validation"] == data_of(visitor)["validation"]
    assert not preview(client, content, held_out=0)["data"]["validation"]


def test_targets_far_from_one_are_scaled_unless_that_is_refused(client):
    assert preview(client, line_of(12))["data"]["target_scale"] == "standard"
    assert preview(client, line_of(12), target_scale=False)["data"]["target_scale"] == "none"
    assert preview(client, "x,y\n1,0.31\n2,0.58\n4,0.93\n")["data"]["target_scale"] == "none"
    assert preview(client, PEOPLE, target_scale=True)["data"]["target_scale"] == "none"


def test_a_formula_may_be_typed_in_other_digits(client):
    plain, other = (formula(client, typed)["html"].partition("</svg>") for typed in ("x^2 - 1.5", "ｘ＾٢ － １．５"))
    assert plain[:2] == (other[0], "</svg>")


def test_the_preview_and_the_api_record_what_filled_the_gaps(client):
    table = client.post("/api/v1/tables?words=columns&gaps=fill&features=town,age", content=PEOPLE).json()
    assert table["data"]["fill"] == [None, None, None, 30]
    assert data_of(loaded(client, PEOPLE))["fill"] == [30, None, None, None, None]


def test_pixels_stay_as_the_file_has_them_and_the_run_divides_them(client):
    rows = [[*((i + j) % 4 * 85 for j in range(12)), i % 2] for i in range(6)]
    data = data_of(loaded(client, text(rows), picture="4x3 by columns"))
    assert data["x"] == [row[:-1] for row in rows]
    assert (data["scale"], data["pixel_order"]) == ("largest", "columns")
