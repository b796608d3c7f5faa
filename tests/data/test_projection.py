import numpy as np
import pytest
from sklearn.decomposition import PCA

from app.data import builtin, projection
from app.data.dataset import Dataset


def test_the_principal_components_are_scikit_learns():
    wine = builtin.load("wine").standardised()
    basis, reference = projection.principal_components(wine), PCA(2).fit(wine.scaled(wine.x))
    assert np.abs(basis.directions @ reference.components_.T) == pytest.approx(np.eye(2), abs=1e-9)
    assert basis.kept == pytest.approx(reference.explained_variance_ratio_.sum())


def test_the_telling_columns_are_neither_constant_nor_copies():
    noise, a, b = np.random.default_rng(0).normal(size=(3, 200))
    x = np.column_stack([np.zeros(200), noise, a, a, b])
    assert projection.telling_columns(Dataset.of(x, 1.0 * (2 * a + b > 0)[:, None], (0, 1))) == (2, 4)


def test_along_w_the_place_across_fixes_z():
    iris, weights = builtin.load("iris"), np.array([0.5, -2, 1, 3])
    basis = projection.along(iris, weights, iris.x)
    across = basis.places(iris.x)[:, 0]
    assert np.linalg.norm(weights) * across + basis.middle @ weights == pytest.approx(iris.x @ weights)
    assert basis.directions @ basis.directions.T == pytest.approx(np.eye(2))
