import json

import pytest


def test_a_table_becomes_a_run(client):
    table = client.post("/api/v1/tables", content="Id;size;kind\n1;1,5;a\n2;2,5;b\n3;NA;b\n4;0,5;a\n").json()
    assert table["data"] == {
        "x": [[1.5], [2.5], [0.5]],
        "y": ["a", "b", "a"],
        "notation": [{"decimal": "comma", "unit": "", "words_are_gaps": False}],
    }
    assert (table["columns"], table["label"], table["features"]) == (["Id", "size", "kind"], "kind", ["size"])
    assert table["dropped"] == [{"reason": "a gap in “size”", "count": 1, "lines": [4]}]
    run = client.post("/api/v1/runs", json={"data": table["data"]}).json()
    key, step = {"Authorization": f"Bearer {run['key']}"}, {"unit": "epoch", "count": 101}
    assert client.post(f"/api/v1/runs/{run['id']}/step", json=step, headers=key).json()["status"] == "converged"


def test_several_targets_are_read_from_json_or_named_columns(client):
    data = {"x": [[1], [2]], "targets": [[0.5, 1], [1.5, 0]]}
    assert client.post("/api/v1/tables", content=json.dumps(data)).json()["data"] == data
    assert client.post("/api/v1/tables?label=b,c", content="a,b,c\n1,.5,1\n2,1.5,0\n").json()["data"] == data


def test_too_many_classes_are_listed_to_choose_from(client):
    text = "size,kind\n" + "".join(f"{i}.5,{'abcdefghijkl'[i % 12]}\n" for i in range(25))
    reply = client.post("/api/v1/tables", content=text)
    assert reply.status_code == 422
    assert reply.json()["classes"][:2] == [{"label": "a", "rows": 3}, {"label": "b", "rows": 2}]
    assert client.post("/api/v1/tables?classes=a,b", content=text).json()["data"]["y"] == list("ababa")


@pytest.mark.parametrize(
    ("query", "field"), [("label=nope", "label"), ("header=maybe", "header"), ("colour=red", "colour")]
)
def test_a_bad_choice_is_named(client, query, field):
    reply = client.post(f"/api/v1/tables?{query}", content="a,b\n1,0\n2,1\n")
    assert (reply.status_code, reply.json()["field"]) == (422, field)
