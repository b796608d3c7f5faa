import numpy as np
import pytest
from scipy import stats
from sklearn import datasets

from app.analysis.separability import Overlap, Separator, separate
from app.data.builtin import BUILTINS, load, narrowed
from app.data.generators import RULES

GENERATED = [name for name, builtin in BUILTINS.items() if builtin.kind == "generated"]


@pytest.mark.parametrize("points", [2, 3, 501])
@pytest.mark.parametrize("name", GENERATED)
def test_a_generator_gives_the_points_asked_for_and_the_same_again(name, points):
    dataset = load(name, points, seed=1)
    assert len(dataset.x) == len(dataset.targets) == points
    assert (dataset.x == load(name, points, seed=1).x).all()
    assert (dataset.x != load(name, points, noise=1, seed=2).x).any()
    assert not dataset.classes or name == "random_line" or np.ptp(np.bincount(dataset.labels)) <= 1


@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer"])
def test_a_table_is_scikit_learns(name):
    ours, theirs = load(name), getattr(datasets, f"load_{name}")()
    assert (ours.x == theirs.data).all()
    assert len(set(zip(ours.labels, theirs.target, strict=True))) == len(ours.classes) == len(theirs.target_names)


@pytest.mark.parametrize("margin", [1e-4, 0.3, 7])
def test_the_margin_is_the_one_chosen(margin):
    dataset = load("margin", margin=margin, seed=3)
    assert separate(dataset.x, dataset.labels == 1, 1e12).margin == pytest.approx(margin, rel=1e-6)


@pytest.mark.parametrize(
    ("names", "kind"),
    [("blobs outlier and or nand nor not", Separator), ("overlap circle quadrants moons spiral xor", Overlap)],
)
def test_each_pattern_is_separable_or_not_as_its_name_suggests(names, kind):
    for dataset in map(load, names.split()):
        assert isinstance(separate(dataset.x, dataset.labels == 1, 1e12), kind)


@pytest.mark.parametrize("name", RULES)
def test_a_rule_gives_the_classes_of_every_sample(name):
    first, second = (load(name, 300, noise=0, seed=5, sample=sample) for sample in (0, 1))
    assert (first.x != second.x).any()
    for dataset in (first, second):
        assert ((RULES[name](*dataset.x.T, 5) > 0) == dataset.labels).all()


def test_a_random_line_labels_points_that_fill_the_square():
    dataset = load("random_line", 4000, seed=2)
    assert stats.kstest(dataset.x.ravel(), stats.uniform(-1, 2).cdf).pvalue > 0.01
    assert isinstance(separate(dataset.x[:300], dataset.labels[:300] == 1, 1e12), Separator)


def test_narrowing_keeps_columns_in_the_order_given_and_classes_sorted():
    iris = narrowed(load("iris"), ["petal width (cm)", "sepal length (cm)"], ["virginica", "setosa"])
    assert iris.classes == ("setosa", "virginica")
    assert iris.x[[0, 50]].tolist() == [[0.2, 5.1], [2.5, 6.3]]
    assert iris.labels.tolist() == [0] * 50 + [1] * 50
