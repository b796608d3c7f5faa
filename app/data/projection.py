"""Two directions in which a table of many inputs is worth looking at."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from app.data.dataset import Dataset
from app.engine.arrays import Floats

_SAMPLE = 1_000
_FEW_COLUMNS, _MANY_VALUES = 30, 8
_components: WeakKeyDictionary[Dataset, "Basis"] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Basis:
    """A plane through the middle of the scaled points."""

    middle: Floats
    directions: Floats  # (2, columns), of unit length and at right angles
    titles: tuple[str, str]
    reach: float  # How far the points lie from the middle, along either direction.
    kept: float = 0  # The share of the variance, for principal components.

    def places(self, scaled: Floats) -> Floats:
        return (scaled - self.middle) @ self.directions.T


def _sample(dataset: Dataset) -> tuple[Floats, Floats]:
    """Some scaled rows, less their mean and shrunk so that their squares fit a float, and the answers to them."""
    rows = np.linspace(0, len(dataset.x) - 1, min(len(dataset.x), _SAMPLE)).astype(int)
    answers = np.eye(len(dataset.classes))[dataset.labels[rows]] if dataset.classes else dataset.targets[rows]
    return _centred(dataset.scaled(dataset.x[rows])), _centred(answers)


def _centred(values: Floats) -> Floats:
    if not len(values):
        return values
    centred = (values - values.mean(axis=0)) * (np.ptp(values, axis=0) > 0)
    return np.asarray(centred / (np.abs(centred).max() or 1))


def telling_columns(dataset: Dataset) -> tuple[int, int]:
    """The column that explains most of the answers, and the one that adds most to it. A constant one comes last."""
    x, answers = _sample(dataset)

    def explained(columns: Floats) -> Floats:
        sizes = np.square(columns).sum(axis=0)
        adds_something = sizes > 1e-9 * np.square(x).sum(axis=0)
        shares = np.square(columns.T @ answers).sum(axis=1) / np.where(adds_something, sizes, 1)
        # Rounded, so that equally telling columns keep their order.
        return np.where(adds_something, shares.round(9), np.where(x.any(axis=0), -1, -2))

    first = int(explained(x).argmax())
    lead = x[:, first]
    rest = explained(x - np.outer(lead, lead @ x / (lead @ lead or 1)))
    rest[first] = -np.inf
    return first, int(rest.argmax())


def columns_show_enough(dataset: Dataset, columns: tuple[int, int]) -> bool:
    """Whether two columns are a fair part of the table, and spread its points over more than a few spots."""
    enough = min(_MANY_VALUES, len(dataset.x) // 2)
    spreads = all(len(np.unique(dataset.x[:, column])) >= enough for column in columns)
    return len(dataset.columns) <= 3 or (spreads and len(dataset.columns) <= _FEW_COLUMNS)


def principal_components(dataset: Dataset) -> Basis:
    """The two directions in which the scaled points vary most."""
    if (known := _components.get(dataset)) is not None:
        return known
    x, _ = _sample(dataset)
    variances, vectors = np.linalg.eigh(x.T @ x)
    directions = vectors.T[:-3:-1]
    # Either sign would do, and a fixed one keeps the picture from flipping when a point is added.
    directions = directions * np.sign(directions[[0, 1], np.abs(directions).argmax(axis=1)])[:, None]
    scaled = dataset.scaled(dataset.x)
    middle = scaled.mean(axis=0) if len(scaled) else np.zeros(x.shape[1])
    reach = float(np.abs((scaled - middle) @ directions.T).max(initial=0))
    kept = float(variances[-2:].sum() / (variances.sum() or 1))
    titles = "first principal component", "second principal component"
    return _components.setdefault(dataset, Basis(middle, directions, titles, reach, kept))


def along(dataset: Dataset, weights: Floats, rows: Floats) -> Basis:
    """Across, the direction of w: a unit's z depends on nothing else, so its boundary is exact for every point."""
    principal = principal_components(dataset)
    if not weights.any() or not np.isfinite(weights).all():
        return principal
    across = weights / np.abs(weights).max()
    across /= np.linalg.norm(across)
    first, second = principal.directions - np.outer(principal.directions @ across, across)
    up = first if np.linalg.norm(first) > 0.3 else second
    directions = np.array([across, up / np.linalg.norm(up)])
    reach = np.abs((dataset.scaled(rows) - principal.middle) @ directions.T).max(initial=principal.reach)
    return Basis(principal.middle, directions, ("along w", "at right angles to w"), float(reach))
