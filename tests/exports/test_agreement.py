"""On a file's own rows, the page, /predict, model.py, points.csv, the notebook and its way back give one answer."""

import csv
import io
import json

import numpy as np
import pytest

from app.exports.predicting import predict
from app.exports.reading import read_run
from tests.importing.test_pages import loaded, preview

ROWS = 24
FOR_CLASSES = [
    {"training": {"rule": "perceptron"}},
    {"training": {"rule": "perceptron", "keep": "average", "coding": "-1/+1"}},
    {"training": {"rule": "perceptron", "keep": "best"}, "model": {"tie": "silent"}},
    {"training": {"rule": "perceptron", "multiclass": "argmax"}},
    {"training": {"rule": "perceptron", "multiclass": "argmax", "keep": "average"}},
    {"training": {"rule": "logistic"}, "model": {"features": ["inputs", "squares"]}},
    {"training": {"rule": "delta", "coding": "-1/+1"}},
    {"training": {"rule": "delta"}, "model": {"output": "relu"}},
    {"model": {"hidden": [3]}},
]
FOR_TARGETS = [{"training": {"rule": "delta"}}, {"model": {"hidden": [3]}}, {"model": {"output": "relu"}}]


def people(random):
    """Gaps, two words, more words in mixed case, and a column in large units."""
    columns = {
        "age": np.where(
            random.random(ROWS) < 0.3, random.choice(["", "NA", "?"]), random.integers(1, 80, ROWS).astype(str)
        ),
        "sex": random.choice(["female", "male"], ROWS),
        "port": random.choice(["Cobh", "cobh", "Brest", "Oslo", ""], ROWS),
        "fare": random.lognormal(6, 1, ROWS).round(2),
    }
    return columns, {"scale": bool(random.integers(2))}


def weather(random):
    """Numbers with units, signs and decimal commas, and words among them."""
    columns = {
        "warmth": [f"{degrees:.1f} °C".replace(".", ",") for degrees in random.normal(9, 9, ROWS)],
        "cost": [f"{euros:,} €".replace(",", ".") for euros in random.integers(900, 3000, ROWS)],
        "wind": ["unknown", "#DIV/0!", "－１，５", *random.permutation(ROWS - 3)],
        "rain": [f"{depth:.3f}".replace(".", ",") for depth in random.uniform(0, 3, ROWS)],
    }
    return {name: [f'"{cell}"' for cell in cells] for name, cells in columns.items()}, {"scale": True}


def pictures(random):
    pixels = random.choice([0, 0, 90, 255], (12, ROWS))
    choices = {"picture": random.choice(["4x3", "4x3 by columns"]), "scale": True}
    return {f"p{index}": column for index, column in enumerate(pixels)}, choices


def csv_of(columns):
    return "".join(",".join(map(str, row)) + "\n" for row in [columns, *zip(*columns.values(), strict=True)])


def notebook_of(text):
    """Every cell is run but those that draw."""
    names = {}
    for cell in json.loads(text)["cells"]:
        if cell["cell_type"] == "code" and "draw_plane(" not in (code := "".join(cell["source"])):
            exec(code, names)
    return names


def assert_same(answers, expected):
    if isinstance(expected[0], str):
        assert list(answers) == expected
    else:
        np.testing.assert_allclose(np.reshape(answers, (ROWS, -1)), expected, rtol=1e-9)


CASES = [
    (seed, changes, table)
    for seed, changes in enumerate(FOR_CLASSES + FOR_TARGETS)
    for table in [people, pictures, *[weather] * (seed % 5 == 0)]
]


@pytest.mark.parametrize(("seed", "changes", "table"), CASES)
def test_all_that_leaves_predicts_as_the_page_does(seed, changes, table, client, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    random, has_classes = np.random.default_rng(seed), seed < len(FOR_CLASSES)
    columns, choices = table(random)
    kinds = ["ash", "birch", "cedar"][: 2 + (seed + (table is people)) % 2]
    answers = random.choice(kinds, ROWS) if has_classes else random.normal(3e5, 5e4, ROWS).round(1)
    content = csv_of(columns | {"answer": answers})
    visitor = loaded(client, content, label="answer", held_out=0.2, **choices)
    visitor.do("configure", changes=changes)
    visitor.do("step", unit="epoch", count=3)

    def exported(name):
        return client.get(f"/api/v1/runs/{visitor.run}/{name}")

    def predicted(rows):
        reply = client.post(f"/api/v1/runs/{visitor.run}/predict", json={"x": rows}).json()
        return reply["predictions" if has_classes else "outputs"]

    run = read_run(exported("export").content)
    page = [kinds[label] for label in run.moment.predicted] if has_classes else run.moment.outputs
    model, notebook = {}, notebook_of(exported("notebook.ipynb").text)
    exec(exported("model.py").text, model)
    back = read_run((tmp_path / "back-to-halfplane.json").read_bytes())
    by_name = list(csv.DictReader(io.StringIO(content)))
    in_order = [[row[name] for name in columns] for row in by_name]
    points = [[*map(float, row[:-2])] for row in [*csv.reader(io.StringIO(exported("points.csv").text))][1:]]

    assert run.progress.epoch > 0
    assert notebook["reached"]
    for rows in (in_order, points, *[by_name] * (table is not pictures)):
        assert_same(predicted(rows), page)
        assert_same(model["predict"](rows), page)
        assert_same(notebook["predict_rows"](rows), page)
        assert_same(predict(back.moment, rows)[has_classes], page)
    scikit = notebook["scikit_model"]
    if hasattr(scikit, "classes_") or (not has_classes and run.plan.network.output == "identity"):
        assert_same(scikit.predict(notebook["inputs_for"](in_order)), page)
    assert back.plan.file_columns == run.plan.file_columns
    assert (back.plan.image, back.plan.pixels_by_columns) == (run.plan.image, run.plan.pixels_by_columns)
    for part in ("x", "targets", "held_out"):
        assert np.array_equal(getattr(back.plan.dataset, part), getattr(run.plan.dataset, part))


def trained(client, content):
    """A visitor with a model of the table, and the `predict` of its model.py."""
    visitor, model = loaded(client, content), {}
    visitor.do("step", unit="epoch", count=20)
    exec(client.get(f"/api/v1/runs/{visitor.run}/model.py").text, model)
    return visitor, model["predict"]


def test_a_model_of_plain_numbers_finds_its_columns_by_name(client):
    _, model = trained(client, "left,right,class\n1,0,a\n0,1,b\n")
    assert model([{"right": 0, "left": 1}, {"right": 1, "left": 0}]) == ["a", "b"]


def test_the_number_1_is_the_word_1_everywhere(client):
    visitor, model = trained(client, "rooms,size,class\n" + "1,0.5,a\n2+,0.5,b\n" * 3)
    reply = client.post(f"/api/v1/runs/{visitor.run}/predict", json={"x": [[1, 0.5]]})
    assert reply.json()["predictions"] == model([[1, 0.5]]) == ["a"]


def test_the_apis_table_brings_its_notation_to_a_run(client):
    data = client.post("/api/v1/tables", content="warmth;class\n1,5°C;a\n21,5°C;b\n").json()["data"]
    layers = [{"weights": [[1]], "bias": [-20.25]}]
    run = client.post("/api/v1/runs", json={"data": data, "model": {"layers": layers}}).json()["id"]
    reply = client.post(f"/api/v1/runs/{run}/predict", json={"x": [["20,2 °C"], ["20,3°C"], [20.3]]})
    assert reply.json()["predictions"] == ["a", "b", "b"]
    assert client.post(f"/api/v1/runs/{run}/predict", json={"x": [["70°F"]]}).status_code == 422


def test_try_one_input_takes_a_number_as_the_file_wrote_it(client):
    visitor, _ = trained(client, "warmth,class\n1°C,a\n-1°C,b\n")
    answers = [client.post(f"/exports/try/{visitor.run}", data={"x": cell}).text for cell in ("-3 °C", "-3", "3°C")]
    assert answers[0] == answers[1] != answers[2]


def test_bare_json_keeps_its_record_while_all_its_columns_are_used(client):
    data = preview(client, "age,sex,class\n10 y,f,a\n,m,b\n50 y,m,a\n")["data"]
    assert preview(client, json.dumps(data))["data"] == data
    assert preview(client, json.dumps(data), untick=0)["data"]["words"] is None


def test_a_renamed_column_of_words_takes_its_old_name_and_words_away(client):
    visitor, _ = trained(client, "sex,town,class\nf,Oslo,a\nm,Rome,b\n")
    rows = [{"cells": ["0", "0", "a"]}, {"cells": ["1", "1", "b"]}]
    visitor.do("type_points", columns=["sex: m", "south"], has_classes=True, rows=rows)
    document = client.get(f"/api/v1/runs/{visitor.run}/export")
    assert [column.name for column in read_run(document.content).plan.file_columns] == ["sex", "south"]
    assert "Oslo" not in document.text


def test_a_missing_age_is_the_mean_of_the_others(client):
    data = preview(client, "age,sex,class\n10,f,a\n,m,b\n50,m,a\n")["data"]
    assert (data["x"][1], data["fill"]) == ([30, 1], [30, None])


@pytest.mark.parametrize("answer", [lambda row: "abc"[row % 3], lambda row: row * 37 % 41 / 2])
def test_held_out_rows_do_not_shape_a_gaps_filling(client, answer):
    content = "age,label\n" + "".join(f"{row * row if row else ''},{answer(row)}\n" for row in range(40))
    plan = read_run(client.get(f"/api/v1/runs/{loaded(client, content).run}/export").content).plan
    assert len(plan.dataset.validation_rows) == 8
    assert plan.dataset.x[0, 0] == pytest.approx(np.mean([row * row for row in plan.dataset.training_rows if row]))


def test_divided_pixels_keep_the_files_values(client):
    columns, _ = pictures(np.random.default_rng(0))
    visitor = loaded(client, csv_of(columns | {"label": [0, 1] * (ROWS // 2)}), picture="4x3")
    plan = read_run(client.get(f"/api/v1/runs/{visitor.run}/export").content).plan
    assert (plan.dataset.x.max(), np.unique(plan.task.examples.inputs).tolist()) == (255, [0, 90 / 255, 1])


def test_a_networks_diagram_names_the_columns(client):
    visitor = loaded(client, csv_of(people(np.random.default_rng(0))[0]), label="sex")
    visitor.do("configure", changes={"model": {"hidden": [2]}})
    assert "port: Oslo x₄" in visitor.text("diagram-frame")
