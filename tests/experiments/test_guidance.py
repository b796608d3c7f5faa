"""On a visitor's own data, a page must not mislead: it says what stands in the way, and offers the way round."""

import re

import numpy as np
import pytest

from app.experiments.figures import LogAxis
from tests.experiments.test_pages import frame_at, opened
from tests.playground.calling import run_of

# Grams and years, as a file has them. The first column alone tells the class.
LOPSIDED = {
    "x": [[3000 + 40 * i + 600 * (i >= 15), 2007 + i % 3, i * 7 % 5] for i in range(30)],
    "y": [int(i >= 15) for i in range(30)],
}


def verdict(client, page, until):
    html = frame_at(client, page, until)["html"].partition('id="verdict">')[2]
    return " ".join(re.sub(r"<[^>]*>", "", html).split())


def test_a_network_that_the_page_adds_gets_inputs_that_it_can_learn_from(client):
    page = f"overfitting?run={run_of(client, data=LOPSIDED)}"
    errors = [
        float(re.search(r"Validation error</dt><dd>([\d.]+)%", frame_at(client, page + choice, 200)["html"])[1])
        for choice in ("", "&scale=none")
    ]
    assert errors[0] < 10 < 30 < errors[1]
    assert client.get(f"/api/v1/runs/{opened(client, page)}").json()["setup"]["data"]["scale"] == "standard"


def test_scaling_is_offered_only_where_it_is_needed(client):
    run = run_of(client, data=LOPSIDED)
    assert '<option value="none" selected>' in client.get(f"/experiments/starts?run={run}").text
    for data in (LOPSIDED | {"scale": "standard"}, {"name": "moons"}):
        assert 'name="scale"' not in client.get(f"/experiments/starts?run={run_of(client, data=data)}").text


def test_planes_that_are_slices_say_so(client):
    assert "Each plane is a slice" in client.get(f"/experiments/optimisers?run={run_of(client, data=LOPSIDED)}").text
    assert "Each plane is a slice" not in client.get("/experiments/optimisers?run=preset.xor").text


def test_occam_may_choose_no_hidden_units_for_points_that_a_line_separates(client):
    page = f"cross-validation?run={run_of(client, data={'name': 'margin', 'margin': 1})}&units=2"
    assert "the simplest of them, “no hidden" in verdict(client, page, 100).lower()


@pytest.mark.parametrize("slug", ["starts", "optimisers", "side-by-side"])
def test_one_unit_on_xor_is_told_why_it_fails(client, slug):
    options = "count=10&epochs=20&budget=300&with=sgd"
    assert "not linearly separable" in verdict(client, f"{slug}?run=preset.xor&{options}", 20)
    assert "not linearly separable" not in verdict(client, f"{slug}?run=preset.and&{options}", 20)


def test_hidden_units_lift_the_verdict_on_xor(client):
    assert "separable" not in verdict(client, "starts?run=preset.xor&count=10&epochs=20&units=2", 20)


def test_the_race_names_those_that_did_not_finish(client):
    words = verdict(client, "optimisers?example=ring&with=lbfgs+genetic&budget=300", 300)
    assert re.search(r"L-BFGS \d+\. Not within the budget: Genetic\.$", words)


def test_the_surface_speaks_only_of_what_it_shows(client):
    assert "not from the slope. This is a slice" in verdict(client, "surface?run=preset.xor", None)
    far_from_any_cliff = {"layers": [{"weights": [[0, 0]], "bias": [-1000]}]}
    run = run_of(client, data={"name": "and"}, model=far_from_any_cliff)
    words = verdict(client, f"surface?run={run}&unit=same&epochs=1", None)
    assert "level all over" in words
    assert "arrow" not in words


@pytest.mark.parametrize(
    ("losses", "labels"),
    [
        ([1.6, 0.7], ["0.5", "1", "2"]),
        ([0.693, 0.693], ["0.5", "1"]),
        ([1, 1], ["0.5", "1"]),
        ([0.7, 0.004], ["0.001", "0.01", "0.1", "1"]),
        ([0.5, 0], ["≤0.1", "0.2", "0.5", "1"]),
    ],
)
def test_a_loss_axis_fits_its_curves(losses, labels):
    ticks = LogAxis.around(np.array([losses], dtype=float)).ticks
    assert [tick.label for tick in ticks] == labels
    assert (ticks[0].at, ticks[-1].at) == (0, 100)


def test_the_bundle_of_curves_fills_its_chart_from_the_first_epochs(client):
    html = frame_at(client, "starts?example=xor&count=10", 20)["html"]
    assert ">20</text>" in html
    assert ">5k</text>" not in html


def test_a_validation_loss_near_zero_gets_an_axis_that_shows_it(client):
    def loss_ticks(page):
        return re.findall(r">([^<]+)</text>", frame_at(client, page, 1000)["html"].partition("</figure>")[0])

    assert {"0.01", "0.1", "1"} <= set(loss_ticks(f"overfitting?run={run_of(client, data=LOPSIDED)}&epochs=1000"))
    assert "0.01" not in loss_ticks("overfitting?epochs=1000")


def test_a_path_that_is_cut_short_says_so(client):
    run = run_of(client, data={"name": "overlap"}, training={"rule": "logistic", "batch_size": 1})
    page = f"surface?run={run}&unit=same&epochs="
    assert "Only the first epochs" in verdict(client, page + "2000", None)
    assert "Only the first epochs" not in verdict(client, page + "1", None)


def test_the_surface_calls_weights_by_the_columns_of_the_file(client):
    run = run_of(client, data=LOPSIDED | {"columns": ["mass", "<year>", "site"]})
    assert "weight of &lt;year&gt;" in client.get(f"/experiments/surface?run={run}").text
    assert "weight of &lt;year&gt;" in frame_at(client, f"surface?run={run}&epochs=1", None)["html"]
    assert "weight of x₂" in client.get("/experiments/surface?run=preset.xor").text
