"""To scikit-learn and PyTorch, and back. PyTorch is large, so its tests run only where it is installed."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression, Perceptron
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from app.base import limits
from app.data import builtin
from app.exports.notebook.cells import libraries
from app.exports.notebook.cells.way_back import PLAYGROUND_LIMITS, save_run
from app.exports.predicting import predict
from app.exports.reading import read_run
from tests.exports.samples import AND, SETUPS, epochs, started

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


@pytest.mark.parametrize("name", ["softmax", "adam", "regression", "diverges", "relu output"])
def test_scikit_learn_gives_the_runs_outputs(name):
    run, x, model = model_of(libraries.in_scikit_learn, name, list(started(SETUPS[name]).plan.dataset.classes))
    theirs = model.predict(x)[:, None] if isinstance(model, MLPRegressor) else model.predict_proba(x)
    np.testing.assert_allclose(theirs[:, -run.plan.network.outputs :], run.moment.outputs)


@pytest.mark.parametrize("training", [{}, {"learning_rate": 0.1}, {"multiclass": "argmax"}])
@pytest.mark.parametrize("tie", ["fires", "silent"])
@pytest.mark.parametrize("y", [[0, 0, 0, 1], [0, 1, 1, 1], [1, 1, 1, 0], [1, 0, 0, 0]])
def test_scikit_learns_perceptron_gets_the_gates_right_and_comes_back_exact(y, tie, training, brought_back):
    run = started({"data": AND | {"y": y}, "model": {"tie": tie}, "training": training}, epochs(30))
    x = run.plan.dataset.x
    model = libraries.in_scikit_learn(run.plan.network, run.progress.params, x, [0, 1])
    assert model.predict(x).tolist() == y
    twin = brought_back(model, x, y)
    assert twin.moment.predicted.tolist() == y
    if not run.plan.network.argmax:
        assert (twin.progress.params.tolist(), twin.plan.network.tie) == (run.progress.params.tolist(), tie)


def test_a_disagreement_is_reported(capsys, monkeypatch):
    monkeypatch.setattr(libraries, "_tie_breaker", lambda *_: np.zeros(1))
    model_of(libraries.in_scikit_learn, "and", [0, 1])
    assert "on 1 of the 4 rows" in capsys.readouterr().out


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


@pytest.mark.parametrize("y", [IRIS.x[:, 3], IRIS.x[:, 2:], IRIS.labels])
def test_a_regressor_takes_y_as_its_targets(y, brought_back):
    model = MLPRegressor(hidden_layer_sizes=(3,), max_iter=3, random_state=0).fit(IRIS.x[:, :2], y)
    run = brought_back(model, IRIS.x[:, :2], y, columns=["length", "width"])
    np.testing.assert_allclose(run.moment.outputs.squeeze(), model.predict(IRIS.x[:, :2]))
    assert (run.plan.dataset.classes, run.plan.dataset.columns) == ((), ("length", "width"))


@pytest.mark.parametrize("classes", [2, 3])
def test_one_hot_labels_become_classes(classes, brought_back):
    labels = IRIS.labels % classes
    model = MLPClassifier((3,), max_iter=3, random_state=0).fit(IRIS.x, np.eye(classes)[labels])
    run = brought_back(model, IRIS.x, np.eye(classes)[labels])
    assert run.plan.dataset.labels.tolist() == labels.tolist()
    assert run.moment.predicted.tolist() == model.predict_proba(IRIS.x).argmax(axis=1).tolist()


def test_several_labels_for_a_row_become_targets(brought_back):
    y = IRIS.x[:, :2] > [5.5, 3]
    model = MLPClassifier((3,), max_iter=3, random_state=0).fit(IRIS.x, y)
    np.testing.assert_allclose(brought_back(model, IRIS.x, y).moment.outputs, model.predict_proba(IRIS.x))


@pytest.mark.parametrize("rows", [[False, False, True, True], np.arange(4) > 1, [0, 0, 1, 1], [-1, 2], range(2, 4)])
def test_rows_are_held_out_by_number_or_by_mask(rows, brought_back):
    run = brought_back(Perceptron().fit(AND["x"], AND["y"]), AND["x"], AND["y"], validation=rows)
    assert run.plan.dataset.validation_rows.tolist() == [2, 3]


@pytest.mark.parametrize(
    ("fitted_to", "x", "y", "cause"),
    [
        (IRIS.labels, IRIS.x[:, :3], IRIS.labels, "reads 4"),
        (IRIS.labels, IRIS.x, IRIS.labels[1:], "149 answers"),
        (IRIS.labels, IRIS.x, IRIS.labels + 1, "not fitted to"),
        (IRIS.labels, IRIS.x * [1, 1, 1, np.nan], IRIS.labels, "missing"),
        (np.arange(150) % 11, IRIS.x, np.arange(150) % 11, "up to 10 classes"),
    ],
)
def test_what_the_playground_would_refuse_is_not_saved(fitted_to, x, y, cause, tmp_path):
    with pytest.raises(ValueError, match=cause):
        save_run(tmp_path / "run.json", Perceptron(max_iter=2).fit(IRIS.x, fitted_to), x, y)
    assert not list(tmp_path.iterdir())


def test_the_cell_knows_the_servers_limits():
    names = ["ROWS", "COLUMNS", "CELLS", "CLASSES", "HIDDEN_LAYERS", "UNITS", "NAME_LENGTH"]
    assert list(PLAYGROUND_LIMITS.values()) == [getattr(limits, f"MAX_{name}") for name in names]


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


def test_a_data_frame_comes_back_in_the_fitted_order_with_its_index_held_out(brought_back):
    pandas = pytest.importorskip("pandas")
    x = pandas.DataFrame(IRIS.x, columns=IRIS.columns, index=range(149, -1, -1))
    model = LogisticRegression().fit(x, IRIS.labels)
    run = brought_back(model, x.iloc[:, ::-1], IRIS.labels, validation=x.index[:2])
    assert run.plan.dataset.validation_rows.tolist() == [0, 1]
    assert run.moment.predicted.tolist() == model.predict(x).tolist()
