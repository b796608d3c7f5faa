"""The shortest w with g·w ≥ h for every row (g, h), or else a mixture of the rows that shows that there is none.

Both come from one non-negative least-squares fit (Lawson and Hanson): mix the rows, with no negative share, to come as
near as possible to (0, …, 0, 1). To reach it is to add the demands up to 0 ≥ 1. If it is out of reach, what is left
over points along w.
"""

from math import copysign, sqrt
from time import monotonic
from typing import TypeVar

import numpy as np

from app.engine.arrays import Floats, Indices

Rows = TypeVar("Rows", Floats, Indices)

ROUNDING = 1e-14
# Taking out a row that was nearer than this to the others' span would leave its round-off behind.
_NEARLY_DEPENDENT = 1e-5


class LeastDistance:
    """The fit goes on from where it was as more rows are offered. Only the active rows, those with a share, are kept.

    Each has length 1. `_basis` is an orthonormal basis of their span, and equals `_recipes @ _rows`.
    """

    def __init__(self, columns: int, deadline: float, slack: float = ROUNDING) -> None:
        """A row may miss its demand by `slack`, measured with the row and w both of length 1."""
        self._deadline, self._slack = deadline, slack
        self._residual: Floats = np.eye(1, columns + 1, columns)[0]
        self._count = 0
        self._rows: Floats = np.empty((0, columns + 1))
        self._basis: Floats = np.empty((0, columns + 1))
        self._recipes: Floats = np.empty((0, 0))
        self._shares: Floats = np.empty(0)
        self._lengths: Floats = np.empty(0)
        self._names: Indices = np.empty(0, dtype=np.intp)

    @property
    def direction(self) -> Floats:
        """Along w. Its length is about 1/‖w‖, and is round-off if there is no w."""
        return -self._residual[:-1]

    def margins(self, rows: Floats) -> Floats:
        """In proportion, how far each row (g, h) is past its demand. Those below 0 are not met."""
        return -(rows @ self._residual)

    @property
    def mixture(self) -> tuple[Indices, Floats]:
        """The names of the active rows, and their shares."""
        count = self._count
        return self._names[:count], self._shares[:count] / self._lengths[:count]

    def meet(self, rows: Floats, names: Indices | None = None) -> bool:
        """Take in more rows (g, h), and say whether any of them changed the answer. Raises TimeoutError."""
        lengths = np.sqrt(np.vecdot(rows, rows))
        lengths[lengths == 0] = 1
        rows = rows / lengths[:, None]
        self._make_room(min(self._count + len(rows), rows.shape[1]))
        for turn in range(50 * len(rows)):
            if monotonic() >= self._deadline:
                raise TimeoutError
            distance, misses = sqrt(self._residual.dot(self._residual)), rows.dot(self._residual)
            worst = misses.argmax()
            if distance <= ROUNDING or not misses[worst] > self._slack * distance:
                return turn > 0
            if not self._add(rows[worst], lengths[worst], 0 if names is None else names[worst]):
                return turn > 0
            self._fit()
        return False

    def _make_room(self, size: int) -> None:
        if size > len(self._rows):
            size, count = min(2 * size, len(self._residual)), self._count
            recipes, self._recipes = self._recipes, np.zeros((size, size))
            self._recipes[:count, :count] = recipes[:count, :count]
            self._rows, self._basis = _grown(self._rows, size), _grown(self._basis, size)
            self._shares, self._lengths = _grown(self._shares, size), _grown(self._lengths, size)
            self._names = _grown(self._names, size)

    def _add(self, row: Floats, length: float, name: int) -> bool:
        """By Gram and Schmidt, twice over, since once leaves a row near the span far from square to it."""
        count, basis = self._count, self._basis[: self._count]
        along = basis.dot(row)
        across = row - along.dot(basis)
        again = basis.dot(across)
        across -= again.dot(basis)
        height = sqrt(across.dot(across))
        if count == len(self._rows) or height <= ROUNDING / 2:
            return False
        self._basis[count] = across / height
        self._recipes[count, :count] = (along + again) @ self._recipes[:count, :count] / -height
        self._recipes[:count, count], self._recipes[count, count] = 0, 1 / height
        self._rows[count], self._shares[count], self._lengths[count], self._names[count] = row, 0, length, name
        self._count += 1
        return True

    def _fit(self) -> None:
        """Move towards the active rows' least-squares fit, and drop each row whose share reaches 0 on the way.

        The residual is carried along and never worked out afresh, so its direction holds however short it gets.
        """
        while count := self._count:
            basis, shares = self._basis[:count], self._shares[:count]
            gain = basis.dot(self._residual)
            change = gain @ self._recipes[:count, :count]
            (falling,) = (shares + change < 0).nonzero()
            if not len(falling):
                shares += change
                self._residual -= gain.dot(basis)
                self._residual -= basis.dot(self._residual).dot(basis)
                return
            reaches = shares[falling] / -change[falling]
            first = reaches.argmin()
            np.maximum(shares + reaches[first] * change, 0, out=shares)
            self._residual -= reaches[first] * gain.dot(basis)
            self._drop(falling[first])

    def _drop(self, index: int) -> None:
        """A reflection turns the basis so that only its last vector needs that row."""
        last = self._count = self._count - 1
        basis, recipes = self._basis[: last + 1], self._recipes[: last + 1, : last + 1]
        mirror = recipes[:, index].copy()
        size = sqrt(mirror.dot(mirror))
        recipes[:, index] = recipes[:, last]
        for kept in (self._rows, self._shares, self._lengths, self._names):
            kept[index] = kept[last]
        if size * _NEARLY_DEPENDENT > 1:
            q, r = np.linalg.qr(self._rows[:last].T)
            basis[:last], recipes[:last, :last] = q.T, np.linalg.inv(r).T
            return
        mirror[last] += copysign(size, mirror[last])
        scaled = mirror[:, None] / (size * abs(mirror[last]))
        basis -= scaled * mirror.dot(basis)
        recipes -= scaled * (mirror @ recipes)


def _grown(array: Rows, size: int) -> Rows:
    return np.concatenate([array, np.zeros((size - len(array), *array.shape[1:]), array.dtype)])


def lowest(values: Floats, count: int) -> Indices:
    """The positions of the `count` lowest values, lowest first."""
    some = np.argpartition(values, count)[:count] if count < len(values) else np.arange(len(values))
    return some[values[some].argsort()]
