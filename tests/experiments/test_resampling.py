"""Many data sets, against /train, geometry and the known averages of the perceptron on random lines."""

import re
from statistics import mean

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.special import logsumexp

from app.data.generators import side_of_a_random_line
from app.experiments.resampling.truth import log_density
from tests.experiments.test_guidance import verdict
from tests.experiments.test_pages import frame_at, opened
from tests.playground.calling import run_of


def on_lines(points, **data):
    data = {"name": "random_line", "points": points} | data
    return {"data": data, "training": {"order": "random_mistake"}, "epochs": 10_000}


def results(client, body, count):
    return client.post("/api/v1/resample", json=body | {"count": count}).raise_for_status().json()["results"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("points", "count", "updates", "error"), [(10, 300, (7, 14), (0.095, 0.125)), (100, 300, (80, 140), (0.01, 0.016))]
)
def test_a_perceptron_on_random_lines_has_the_known_averages(client, points, count, updates, error):
    samples = results(client, on_lines(points), count)
    assert [one["train_error"] for one in samples] == [0] * count
    assert updates[0] < mean(one["updates"] for one in samples) < updates[1]
    assert error[0] < mean(one["true_error"] for one in samples) < error[1]


def test_a_sample_is_a_plain_training_and_its_true_error_the_area_that_it_gets_wrong(client):
    x1, x2 = np.meshgrid(*[np.linspace(-1, 1, 300)] * 2)
    for one in results(client, on_lines(30, seed=3), 3):
        alone = client.post("/api/v1/train", json=on_lines(30, seed=one["data_seed"])).json()
        (w1, w2), b = alone["layers"][0]["weights"][0], alone["layers"][0]["bias"][0]
        area = np.mean((w1 * x1 + w2 * x2 + b > 0) != (side_of_a_random_line(x1, x2, one["data_seed"]) > 0))
        assert (one["updates"], one["true_error"]) == (alone["updates"], pytest.approx(area, abs=0.02))


def test_samples_with_one_class_still_count(client):
    assert len(results(client, on_lines(2), 20)) == 20
    assert "had a single class" in verdict(client, "resampling?example=ten&points=5&count=10", 10)


def test_the_page_reports_the_means_that_the_route_gives(client):
    samples = results(client, on_lines(10), 10)
    words = verdict(client, "resampling?example=ten&count=10", 10)
    shown = re.search(r"([\d.]+)% on fresh ones, after ([\d.]+) updates", words)
    assert float(shown[1]) == pytest.approx(100 * mean(one["true_error"] for one in samples), abs=0.06)
    assert float(shown[2]) == pytest.approx(mean(one["updates"] for one in samples))
    assert "More data helps" in words


def test_more_data_is_not_said_to_help_a_model_that_is_too_simple(client):
    assert "little difference" in verdict(client, "resampling?example=simple&count=10&epochs=20", 10)


def test_going_back_shows_what_was_shown_before(client):
    page = "resampling?count=10"
    assert (
        frame_at(client, page, 4, frame_at(client, page, 10)["checkpoint"])["html"] == frame_at(client, page, 4)["html"]
    )


def test_an_opened_sample_has_other_points_from_the_same_source(client):
    page = f"resampling?run={run_of(client, data={'name': 'moons', 'points': 20, 'seed': 4})}"
    run = opened(client, page, 3)
    assert client.get(f"/api/v1/runs/{run}").json()["setup"]["data"]["seed"] == 7


def test_a_blurred_class_has_scipys_density_even_far_from_every_point():
    places, points = np.random.default_rng(0).normal(size=(2, 40, 2)) * [[[30]], [[1]]]
    expected = logsumexp(-cdist(places, points, "sqeuclidean") / (2 * 0.05**2), axis=1)
    assert log_density(places, points, 0.05) == pytest.approx(expected, rel=1e-12)
