import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.exports.model_code import model_code
from app.exports.predicting import predict
from tests.exports.samples import AND, SETUPS, epochs, started

GRID = [[a / 10, b / 10] for a in range(-12, 13, 3) for b in range(-12, 13, 2)]


def module_of(run):
    names = {}
    exec(model_code(run.moment), names)
    return names


def assert_agrees(run):
    module, (outputs, labels) = module_of(run), predict(run.moment, GRID)
    np.testing.assert_allclose(module["outputs"](GRID), outputs, rtol=1e-9, atol=1e-12)
    assert np.array_equal(module["predict"](GRID), module["outputs"](GRID) if labels is None else labels)


@pytest.mark.parametrize("name", SETUPS)
def test_the_file_answers_as_the_run_does(name):
    assert_agrees(started(SETUPS[name], epochs(3)))


@settings(max_examples=150)
@given(
    data=st.fixed_dictionaries(
        {"name": st.sampled_from(["xor", "clusters"]), "scale": st.sampled_from(["none", "standard"])}
    ),
    model=st.fixed_dictionaries(
        {
            "hidden": st.lists(st.integers(1, 3), max_size=2),
            "activation": st.sampled_from(["tanh", "sigmoid", "relu", "leaky_relu", "identity", "step"]),
            "output": st.sampled_from(["step", "identity", "sigmoid", "tanh", "relu", "softmax"]),
            "tie": st.sampled_from(["fires", "silent", "mistake"]),
            "skip": st.booleans(),
            "features": st.lists(st.sampled_from(["inputs", "squares", "products", "sines"]), min_size=1, max_size=4),
            "degree": st.integers(1, 3),
            "init": st.sampled_from(["uniform", "zeros"]),
        }
    ),
    signed=st.booleans(),
)
def test_every_kind_of_model(data, model, signed):
    coding = "-1/+1" if signed and model["output"] != "relu" else "0/1"
    assert_agrees(started({"data": data, "model": model, "training": {"rule": "backprop", "coding": coding}}))


@pytest.mark.parametrize(("tie", "answer"), [("fires", 1), ("silent", 0), ("mistake", 0)])
def test_a_tie_by_hand_is_a_tie_in_the_file(tie, answer):
    run = started({"data": AND, "model": {"tie": tie, "layers": [{"weights": [[0.1, 0.2]], "bias": [-0.3]}]}})
    assert module_of(run)["predict"]([1, 1]) == [answer]


@pytest.mark.parametrize("sign", [1, -1])
def test_a_point_on_a_logistic_units_line_falls_on_the_pages_side(sign):
    layers = [{"weights": [[0.1 * sign, 0.2 * sign]], "bias": [-0.3 * sign]}]
    run = started({"data": AND, "model": {"layers": layers}, "training": {"rule": "logistic"}})
    assert run.moment.predicted[3:].tolist() == predict(run.moment, [[1, 1]])[1] == module_of(run)["predict"]([1, 1])


@pytest.mark.parametrize("multiclass", ["one_vs_rest", "argmax"])
def test_of_units_that_tie_by_hand_the_first_wins(multiclass):
    model = {"layers": [{"weights": [[0.3, 0], [0.1, 0.2], [0, 0]], "bias": [0, 0, 0]}]}
    run = started({"data": AND | {"y": [0, 1, 2, 0]}, "model": model, "training": {"multiclass": multiclass}})
    assert module_of(run)["predict"]([1, 1]) == [0]


@pytest.mark.parametrize("gap", [None, float("nan")])
def test_a_gap_that_nothing_stands_in_for_is_an_error_and_not_a_class(gap):
    with pytest.raises(ValueError, match="needs a number"):
        module_of(started({"data": AND}))["predict"]([[1, gap]])


@given(st.text(max_size=12) | st.just('"""\nraise SystemExit #\\'))
def test_names_stay_text(name):
    module = module_of(started({"data": {"x": [[0], [1]], "y": [name, name + "z"], "columns": [name]}}))
    assert (module["COLUMNS"], module["CLASSES"]) == ([name], [name, name + "z"])
