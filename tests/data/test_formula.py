import numpy as np
import pytest

from app.base.errors import Refusal
from app.data import builtin
from app.data.formula import Mistake, formula_of


def points(text, **options):
    return builtin.from_formula(text).load(**options)


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("x2 > sin(3*x1)", lambda a, b: b > np.sin(3 * a)),
        ("x₁² + Y^2 ≤ 4", lambda a, b: a**2 + b**2 <= 4),
        ("-1 < x1 < 1 or not x2 < 2", lambda a, b: (abs(a) < 1) | (b >= 2)),
    ],
)
def test_a_comparison_gives_classes(text, holds):
    data = points(text, points=300)
    assert data.labels.tolist() == holds(*data.x.T).astype(int).tolist()
    assert len(data.x) == 300


@pytest.mark.parametrize(
    ("text", "value"), [("abs(x)", np.abs), ("y = 2*x^3 − π", lambda x: 2 * x**3 - np.pi), ("sqrt(x)", np.sqrt)]
)
def test_anything_else_gives_a_target_where_it_has_a_value(text, value):
    data = points(text)
    assert data.targets == pytest.approx(value(data.x), abs=0.0051)


def test_the_noise_has_the_deviation_asked_for():
    data = points("abs(x)", points=4000, noise=0.5)
    assert np.std(data.targets - np.abs(data.x)) == pytest.approx(0.5, rel=0.05)


@pytest.mark.parametrize(
    ("text", "place", "cause"),
    [
        ("x2 > sin(3x1)", 10, "needs its \\*"),
        ("x2 > sin(3*x1", 8, "no partner"),
        ("x² + z", 5, "“z” is unknown"),
        ("sine(x)", 0, "no function “sine”"),
        ("x1 = x2", 3, "compare with"),
        ("0,5*x", 1, "with a point"),
        ("x +", 3, "missing at the end"),
        ("", 0, "missing"),
        ("x.real", 0, "not arithmetic"),
        ("'a'*9", 0, "cannot be used"),
    ],
)
def test_a_mistake_has_its_place_and_cause(text, place, cause):
    with pytest.raises(Mistake, match=cause) as caught:
        formula_of(text)
    assert caught.value.place == place


@pytest.mark.parametrize(("text", "cause"), [("9^9^9^9", "no value"), ("x1 > 5", "false at all 200 points")])
def test_a_formula_with_nothing_to_learn_is_refused(text, cause):
    with pytest.raises(Refusal, match=cause):
        points(text)
