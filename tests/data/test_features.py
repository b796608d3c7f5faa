import numpy as np
import pytest
from sklearn.preprocessing import PolynomialFeatures

from app.data.features import Features


@pytest.mark.parametrize(("columns", "degree"), [(1, 5), (2, 2), (3, 4)])
def test_a_polynomial_has_scikit_learns_terms(columns, degree):
    x, features = np.array([[2.0, 3, 5][:columns]]), Features(columns, degree=degree)
    theirs = PolynomialFeatures(degree, include_bias=False).fit_transform(x)[0]
    assert sorted(features(x)[0]) == sorted(theirs)
    assert features.count == len(theirs)


def test_features_are_named_in_the_order_of_their_columns():
    features = Features(2, ("sines", "products", "squares"))
    found = dict(zip(features.names("ab"), features(np.array([[2.0, 3]]))[0], strict=True))
    assert found == {"a²": 4, "b²": 9, "ab": 6, "sin a": np.sin(2), "sin b": np.sin(3)}


def test_a_feature_can_be_on_without_the_rest_of_its_kind():
    features = Features.of(3, ["sin(x2)", "x3*x1", "x1^2", "x2"])
    found = dict(zip(features.names("abc"), features(np.array([[2.0, 3, 5]]))[0], strict=True))
    assert list(found.items()) == [("b", 3), ("a²", 4), ("ac", 10), ("sin b", np.sin(3))]
    assert features.count == 4


def test_all_of_a_kind_named_singly_is_that_kind():
    assert Features.of(2, ["x2", "x1"]).are_plain
    assert Features.of(2, ["x1*x1", "x2^2", "x2*x1", "x1"]).chosen == ["squares", "products", "x1"]
