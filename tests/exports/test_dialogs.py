import copy
import json
import random

import pytest

from tests.data.tables.samples import ARFF, CLEAN, NAMES, ROWS, workbook
from tests.exports.samples import SETUPS, document, started
from tests.exports.test_document import EDITED, ODD, holder, paths
from tests.importing.test_pages import shown_in

KEY = {"Authorization": f"Bearer {'k' * 24}"}
FILES = [
    CLEAN,
    ARFF,
    workbook(Cover=[["x"]], Trees=[NAMES, *ROWS]),
    '{"x": [[1], [2]], "targets": [[0, 1], [1, 0]]}',
    "only\n1\n2\n",
    "",
]
CHOICES = {
    "label": ["kind", "width", "length,width", "nope"],
    "features": ["length", "kind", ","],
    "words": ["columns"],
    "gaps": ["fill"],
    "case": ["keep"],
    "header": ["true", "false"],
    "task": ["classes", "regression"],
    "classes": ["ash,birch", "ash", ",", "oak"],
    "positive": ["ash", "oak"],
    "sheet": ["Cover", "nope"],
    "skip": [1, 99],
    "separator": ["tab", "comma"],
    "encoding": ["utf-16", "cp1252"],
}


@pytest.mark.slow
def test_any_choices_give_a_preview_that_agrees_with_the_api(client):
    dice = random.Random(0)
    for _ in range(200):
        request = {
            "content": dice.choice(FILES),
            "params": {"words": "", "gaps": ""}
            | {name: dice.choice(CHOICES[name]) for name in dice.sample(list(CHOICES), dice.randint(0, 3))},
        }
        preview = shown_in(client.post("/importing/preview", **request))
        table = client.post("/api/v1/tables", **request).json()
        assert ("data-refused" in preview["html"]) == ("detail" in table)
        if "data" in table:
            points = table["data"] | {"columns": table["features"]}
            assert {name: preview["data"][name] for name in points} == points
        else:
            assert preview["data"] is None


@pytest.mark.slow
@pytest.mark.parametrize("name", ["and", "patience", "regression"])
def test_a_damaged_document_that_is_accepted_can_be_drawn(client, name):
    whole, dice = document(started(SETUPS[name], *EDITED)), random.Random(name)
    places, drawn = [path for path in paths(whole) if path[0] != "setup"], 0
    while drawn < 15:
        fields, path = copy.deepcopy(whole), dice.choice(places)
        holder(fields, path)[path[-1]] = dice.choice(ODD)
        reply = client.post("/importing/open", content=json.dumps(fields), headers=KEY)
        assert reply.status_code in (201, 422)
        if reply.is_success:
            drawn += 1
            assert client.get(f"/runs/{reply.json()['id']}").status_code == 200


@pytest.mark.parametrize("row", ["1, 2.5 3" + " 0" * 10, "1;2,5;3" + ";0" * 10])
def test_a_whole_row_can_be_typed_into_one_box(client, row):
    assert "Class" in client.post("/exports/try/preset.wine", data={"x": row}).text
    assert "13 numbers, not 2" in client.post("/exports/try/preset.wine", data={"x": "1 2"}).json()["cause"]


def test_opening_a_document_takes_the_browsers_key(client):
    assert client.post("/importing/open", content="{}").status_code == 401
