"""No text is cut off or printed over other text. The lessons' steps are checked as they are solved, in test_lessons."""

import pytest
from playwright.sync_api import expect

from app.data.builtin import BUILTINS
from tests.browser.legibility import illegible_text
from tests.browser.visitor import LAPTOP, PHONE, command

_PAIR = {"x": [[0, 1], [1, 0], [1, 1], [0, 0]], "y": [0, 1, 1, 0]}


def _scaled(factor, shift=0):
    return _PAIR | {"x": [[factor * value + shift for value in row] for row in _PAIR["x"]]}


def _unit(weight):
    return {"layers": [{"weights": [[weight, -weight]], "bias": [-weight]}]}


EXTREMES = {
    "tiny weights": {"data": _PAIR, "model": _unit(0.00003563), "training": {"learning_rate": 1.234e-9}},
    "huge weights": {"data": _PAIR, "model": _unit(987654.321), "training": {"rule": "delta"}},
    "tiny inputs": {"data": _scaled(1.234e-7), "model": {"hidden": [2]}},
    "huge inputs": {"data": _scaled(-1.234e11), "training": {"rule": "logistic"}},
    "inputs far from zero": {"data": _scaled(0.01, 123456) | {"scale": "standard"}},
    "a diverging loss": {"data": {"name": "line", "validation": 0.3}, "training": {"learning_rate": 50}},
    "two hidden units": {"data": {"name": "xor"}, "model": {"hidden": [2]}},
    "three hidden units": {"data": {"name": "xor"}, "model": {"hidden": [3]}},
    "a deep network": {"data": {"name": "circle"}, "model": {"hidden": [8] * 8, "activation": "sigmoid"}},
    "a wide network": {"data": {"name": "moons"}, "model": {"hidden": [128, 3, 64], "skip": True}},
    "long names": {
        "data": _PAIR
        | {
            "columns": ["the length of the longest petal (mm)", "the width of the widest sepal (mm)"],
            "y": ["Iris versicolor, wild", "Iris virginica, from a garden", "Iris setosa", "Iris setosa"],
        },
        "model": {"hidden": [3]},
    },
}


def faults_while_training(page):
    """At the start, after one step and later, in each tab of the working, and through a whole update."""
    faults = illegible_text(page)
    for unit, count in (("example", 1), ("epoch", 20)):
        command(page, do="step", unit=unit, count=count)
        faults += illegible_text(page)
    for panel in ("steps", "weights", "scores", "arithmetic"):
        command(page, do="look", changes={"panel": panel})
        faults += illegible_text(page, ".detail")
    if page.locator("#walk").count():
        command(page, do="walk")
        for phase in range(page.locator(".phase").count()):
            command(page, do="look", changes={"phase": phase})
            faults += illegible_text(page, ".model") + illegible_text(page, ".detail")
        command(page, do="look", changes={"phase": None})
    return faults


def faults_on_a_phone(page):
    page.set_viewport_size(PHONE["viewport"])
    faults = []
    for tab in ("diagram", "detail", "curves"):
        page.locator(f'[data-tab="{tab}"]:is(button)').dispatch_event("click")
        faults += [f"on a phone, {fault}" for fault in illegible_text(page)]
    page.set_viewport_size(LAPTOP)
    return faults


def test_the_search_finds_both_kinds_of_fault(new_page):
    page = new_page(fresh=True)
    page.set_content("""
      <p style="width: 30px; overflow: hidden; white-space: nowrap">3.563e−5</p>
      <svg><text x="20" y="20">δ 0.25</text><text x="30" y="22">out</text><text x="20" y="60">clear</text></svg>
      <input type="text" size="2" value="0.00003563">""")
    assert illegible_text(page) == [
        "“3.563e−5” is cut off",
        "“out” is printed over “δ 0.25”",
        "“0.00003563” is cut off",
    ]


def test_every_preset_is_legible(page):
    page.goto("/")
    faults = {}
    for name in BUILTINS:
        command(page, do="preset", name=name)
        faults[name] = set(faults_while_training(page) + faults_on_a_phone(page))
    assert {name: found for name, found in faults.items() if found} == {}


@pytest.mark.parametrize("name", EXTREMES)
def test_extreme_numbers_are_legible(page, name):
    created = page.request.post("/api/v1/runs", data=EXTREMES[name])
    assert created.ok, created.text()
    page.goto("/runs/" + created.json()["id"])
    assert set(faults_while_training(page) + faults_on_a_phone(page)) == set()


def test_a_ten_class_confusion_matrix_shows_every_row(page):
    page.goto("/runs/preset.digits")
    page.get_by_role("button", name="Scores").click()
    expect(page.locator(".confusion tbody tr")).to_have_count(20)
    for table in page.locator(".confusion").all():
        expect(table).to_be_in_viewport(ratio=1)
