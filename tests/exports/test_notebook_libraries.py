"""To scikit-learn and PyTorch, and back. PyTorch is large, so its tests run only where it is installed."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression, Perceptron
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from app.data import builtin
from app.exports.notebook.cells import libraries
from app.exports.notebook.cells.way_back import save_run
from app.exports.predicting import predict
from app.exports.reading import read_run
from tests.exports.samples import SETUPS, epochs, started

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
IRIS = builtin.load("iris")


def model_of(convert, name, *more):
    run = started(SETUPS[name], epochs(3))
    x = run.plan.inputs_for(run.plan.dataset.x)[:-1].T
    return run, x, convert(run.plan.network, run.progress.params, x, *more)


@pytest.fixture
def brought_back(tmp_path):
    def bring(*arguments, **named):
        save_run(tmp_path / "run.json", *arguments, **named)
        return read_run((tmp_path / "run.json").read_bytes())

    return bring


@pytest.mark.parametrize("name", ["and", "three perceptrons", "softmax", "adam", "regression", "diverges"])
def test_scikit_learn_answers_as_the_run_does(name):
    run, x, model = model_of(libraries.in_scikit_learn, name, list(started(SETUPS[name]).plan.dataset.classes))
    if isinstance(model, Perceptron):
        np.testing.assert_allclose(
            model.decision_function(x).T.squeeze(),
            (run.moment.layers[0][:, :-1] @ x.T + run.moment.layers[0][:, -1:]).squeeze(),
        )
    else:
        theirs = model.predict(x)[:, None] if isinstance(model, MLPRegressor) else model.predict_proba(x)
        np.testing.assert_allclose(theirs[:, -run.plan.network.outputs :], run.moment.outputs)


def test_what_cannot_be_had_is_skipped_with_a_reason(capsys, monkeypatch):
    assert model_of(libraries.in_scikit_learn, "dropout", [0, 1])[2] is None
    assert model_of(libraries.in_scikit_learn, "momentum", [0, 1])[2] is None
    monkeypatch.setattr(libraries, "find_spec", lambda name: None)
    assert model_of(libraries.in_pytorch, "adam")[2] is None
    reasons = zip(
        ["one activation", "skip connections", "not installed"], capsys.readouterr().out.splitlines(), strict=True
    )
    assert all(reason in line for reason, line in reasons)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    "model",
    [
        MLPClassifier((4, 3), activation="logistic", max_iter=5, random_state=0),
        make_pipeline(StandardScaler(), MLPClassifier((5,), max_iter=5, random_state=0)),
        Perceptron(random_state=0),
        LogisticRegression(max_iter=10),
    ],
)
def test_a_fitted_classifier_opens_with_its_answers_and_trains_on(model, classes, brought_back):
    y = np.take(IRIS.classes, IRIS.labels) if classes == 3 else IRIS.labels == 1
    run = brought_back(model.fit(IRIS.x, y), IRIS.x, y, validation=np.arange(3))
    outputs, labels = predict(run.moment, IRIS.x.tolist())
    assert labels == model.predict(IRIS.x).tolist()
    if hasattr(model, "predict_proba"):
        np.testing.assert_allclose(outputs, model.predict_proba(IRIS.x)[:, -outputs.shape[1] :])
    epochs(1).apply(run)
    assert run.progress.epoch == 1


def test_a_model_that_is_not_fitted_says_so(brought_back):
    with pytest.raises(ValueError, match="Fit the Perceptron first"):
        brought_back(Perceptron(), IRIS.x, IRIS.labels)


@pytest.mark.parametrize("name", ["dropout", "softmax", "regression"])
def test_to_pytorch_and_back(name, brought_back):
    torch = pytest.importorskip("torch")
    run, x, model = model_of(libraries.in_pytorch, name, 0.2)
    np.testing.assert_allclose(model(torch.tensor(x)).detach(), run.moment.outputs)
    dataset = run.plan.dataset
    twin = brought_back(model, x, **{"y": dataset.labels} if dataset.classes else {"targets": dataset.targets})
    np.testing.assert_allclose(twin.moment.outputs, run.moment.outputs)


def test_a_sequential_that_ends_in_logits_gets_its_softmax(brought_back):
    torch = pytest.importorskip("torch")
    nn, x = torch.nn, torch.tensor(IRIS.x, dtype=torch.float32)
    model = nn.Sequential(nn.Linear(4, 5), nn.ReLU(), nn.Linear(5, 2, bias=False), nn.Linear(2, 3))
    run = brought_back(model, x, torch.tensor(IRIS.labels))
    np.testing.assert_allclose(run.moment.outputs, model(x).softmax(dim=1).detach(), atol=1e-5)
    with pytest.raises(ValueError, match="nothing like GELU"):
        brought_back(nn.Sequential(nn.Linear(4, 3), nn.GELU()), x, IRIS.labels)
