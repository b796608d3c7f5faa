import re

import pytest


def listed(client, steps):
    return re.findall(r'data-address="([^"]+)"', client.get(f"/lessons?steps={steps}").text)


def link(page, name):
    found = re.search(rf'id="{name}"[^>]* href="([^"]+)"', page)
    return found and found[1]


@pytest.mark.parametrize(
    "typed", ["xor.1,gates.2", "xor.1%2Cgates.2", "xor.1, gates.2,", "xor.1&steps=gates.2", "xor.1,gates.2,xor.1"]
)
def test_the_list_has_those_steps_alone_in_that_order(client, typed):
    assert listed(client, typed) == ["xor/1", "gates/2"]


def test_a_lessons_name_stands_for_its_steps(client):
    assert listed(client, "gates.3,unit")[:4] == ["gates/3", "unit/1", "unit/2", "unit/3"]


def test_next_and_previous_follow_the_order_and_end_at_the_list(client):
    query = "?steps=xor.3,gates.2,unit.1"
    first, second, last = (client.get(f"/lessons/{step}{query}").text for step in ("xor/3", "gates/2", "unit/1"))
    assert [link(page, "next") for page in (first, second, last)] == [
        f"/lessons/gates/2{query}",
        f"/lessons/unit/1{query}",
        f"/lessons{query}",
    ]
    assert [link(page, "previous") for page in (first, second)] == [None, f"/lessons/xor/3{query}"]


def test_a_step_outside_the_selection_goes_on_through_the_course(client):
    assert link(client.get("/lessons/gates/1?steps=xor.1").text, "next") == "/lessons/gates/2"


def test_a_missing_step_is_named_as_text_and_the_others_open(client):
    page = client.get("/lessons?steps=gates.99,<b>,xor.1").text
    assert "gates.99, &lt;b&gt;" in page
    assert link(page, "carry-on") == "/lessons/xor/1?steps=xor.1"


def test_too_many_steps_are_refused(client):
    assert client.get("/lessons?steps=" + ",".join(f"a.{n}" for n in range(201))).status_code == 422
