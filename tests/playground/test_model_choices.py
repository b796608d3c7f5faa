"""Choosing activations, features and dropout on the page."""

import pytest

from tests.playground.visitor import Visitor


@pytest.fixture
def visitor(client):
    visitor = Visitor(client, "preset.circle")
    visitor.do("set", field="model.hidden", text="4, 1, 3")
    return visitor


def model(visitor):
    return visitor.state["setup"]["model"]


def test_each_layer_keeps_its_activation_as_layers_come_and_go(visitor):
    visitor.do("activation", layer=1, value="relu")
    visitor.do("activation", layer=2, value="leaky_relu")
    assert 'value="4, 1, 3"' in visitor.markup("model.hidden")
    assert "by layer" in visitor.text("model.activation")
    visitor.do("resize", by=1)
    assert model(visitor)["activation"] == ["tanh", "relu", "leaky_relu", "leaky_relu"]
    visitor.do("resize", by=-1, layer=1)
    assert model(visitor)["activation"] == ["tanh", "leaky_relu", "leaky_relu"]
    visitor.do("activation", layer=0, value="leaky_relu")
    assert model(visitor)["activation"] == "leaky_relu"
    assert visitor.send("activation", layer=3, value="relu").status_code == 422


def test_a_feature_is_switched_by_itself_and_the_rest_still_suit_other_data(visitor):
    visitor.do("toggle", field="model.features", item="x1^2", value=True)
    assert model(visitor)["features"] == ["inputs", "x1^2"]
    assert 'aria-checked="true" aria-label="Feature x₁²"' in visitor.markup("diagram-frame")
    assert 'aria-checked="false" aria-label="Feature x₂²"' in visitor.markup("diagram-frame")
    visitor.do("toggle", field="model.features", item="x2", value=False)
    assert model(visitor)["features"] == ["x1", "x1^2"]


def test_the_walk_says_which_units_are_silenced(visitor):
    visitor.do("set", field="training.dropout", text="0.5")
    visitor.do("walk")
    reply = visitor.client.post(f"/api/v1/runs/{visitor.run}/step", json={"count": 0}, headers=visitor.headers)
    trace = reply.json()["trace"]
    assert visitor.text("arithmetic").count("silenced") == trace["examples"][0]["layers"][0]["mask"].count(0) > 0


def test_an_optimizer_that_compares_losses_switches_dropout_off(visitor):
    visitor.do("set", field="training.dropout", text="0.5")
    visitor.do("set", field="training.optimizer", value="lbfgs")
    assert visitor.state["setup"]["training"]["dropout"] == 0
    assert "lbfgs" in visitor.send("set", field="training.dropout", text="0.5").json()["cause"]


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        ({"hidden": [2, 2], "activation": ["relu"]}, "one name for each hidden layer"),
        ({"features": ["x3"]}, "There is no x3"),
        ({"features": ["x1^3"]}, "such as x1, x1^2"),
    ],
)
def test_a_choice_that_does_not_fit_is_refused(client, model, cause):
    assert cause in client.post("/api/v1/runs", json={"data": {"name": "xor"}, "model": model}).json()["cause"]


def test_next_phase_shows_the_phase_even_after_a_weight_was_clicked(visitor):
    visitor.do("walk")
    visitor.do("look", changes={"weight": [0, 0, 0]})
    visitor.do("walk")
    assert "h₂.₁: z" in visitor.text("arithmetic")
