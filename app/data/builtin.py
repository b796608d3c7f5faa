"""The data sets that have a name: generated patterns, logic gates, and five real tables."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from importlib.resources import files
from itertools import product
from typing import Literal

import numpy as np

from app.base.errors import Refusal
from app.data import generators
from app.data.dataset import Dataset, Label
from app.data.formula import formula_of
from app.data.generators import Draw


@dataclass(frozen=True)
class Builtin:
    title: str
    kind: Literal["generated", "fixed", "table"]
    make: Callable[[Draw], Dataset]
    points: int = 0
    noise: float = 0.0
    credit: str = ""
    image: tuple[int, int] | None = None

    def load(
        self,
        points: int | None = None,
        noise: float | None = None,
        seed: int = 0,
        margin: float | None = None,
        sample: int = 0,
    ) -> Dataset:
        noise = self.noise if noise is None else noise
        return self.make(Draw(points or self.points, noise, seed, margin or DEFAULT_MARGIN, sample))


def _gate(answers: str, _: Draw) -> Dataset:
    rows = list(product([0.0, 1.0], repeat=len(answers).bit_length() - 1))
    return Dataset.of(np.array(rows), np.array([[float(answer)] for answer in answers]), (0, 1))


@cache
def _read_table(name: str) -> Dataset:
    """No bundled table has a quoted cell. The first page sketches them all, so numpy reads the numbers."""
    first, *lines = files("app.data").joinpath(f"bundled/{name}.csv").read_text("utf-8").splitlines()
    columns, answers = first.split(",")[:-1], [line.rpartition(",")[2] for line in lines]
    classes = sorted(set(answers))
    labels = np.array([[classes.index(answer)] for answer in answers])
    named: list[Label] = [int(label) if label.isdigit() else label for label in classes]
    return Dataset.of(np.loadtxt(lines, delimiter=",", usecols=range(len(columns))), labels, named, columns)


def _table(name: str, title: str, credit: str, image: tuple[int, int] | None = None) -> Builtin:
    return Builtin(title, "table", lambda _: _read_table(name), credit=credit, image=image)


_UCI = "UCI Machine Learning Repository, CC BY 4.0"
_GATES = {"and": "0001", "or": "0111", "xor": "0110", "nand": "1110", "nor": "1000", "not": "10"}

BUILTINS = {
    "blobs": Builtin("Blobs", "generated", generators.blobs, 30, 0.7),
    "margin": Builtin("Margin", "generated", generators.margin, 60),
    "random_line": Builtin("Random line", "generated", generators.random_line, 20),
    "outlier": Builtin("Outlier", "generated", generators.outlier, 20, 0.2),
    "overlap": Builtin("Overlap", "generated", generators.overlap, 200, 0.55),
    "circle": Builtin("Circle", "generated", generators.circle, 200, 0.1),
    "quadrants": Builtin("Quadrants", "generated", generators.quadrants, 200),
    "moons": Builtin("Moons", "generated", generators.moons, 200, 0.2),
    "spiral": Builtin("Spiral", "generated", generators.spiral, 300, 0.06),
    "clusters": Builtin("Clusters", "generated", generators.clusters, 120, 0.6),
    **{name: Builtin(name.upper(), "fixed", partial(_gate, answers)) for name, answers in _GATES.items()},
    "iris": _table("iris", "Iris", f"Measured by E. Anderson, published by R. A. Fisher (1936). {_UCI}."),
    "penguins": _table("penguins", "Penguins", "K. Gorman and Palmer Station LTER; A. Horst and A. Hill (2020). CC0."),
    "wine": _table("wine", "Wine", f"M. Forina and others. {_UCI}."),
    "breast_cancer": _table("breast_cancer", "Breast cancer", f"W. Wolberg, W. N. Street, O. Mangasarian. {_UCI}."),
    "digits": _table("digits", "Digits", f"Collected by E. Alpaydin and C. Kaynak (1998). {_UCI}.", (8, 8)),
    "line": Builtin("Line", "generated", generators.line, 30, 0.3),
    "wave": Builtin("Wave", "generated", generators.wave, 50, 0.12),
    "hills": Builtin("Hills", "generated", generators.hills, 300, 0.05),
    "encoder": Builtin("Encoder", "fixed", lambda _: Dataset.of(np.eye(8), np.eye(8))),
    "empty": Builtin("Blank", "fixed", lambda _: Dataset.of(np.empty((0, 2)), np.empty((0, 1)), (0, 1))),
}
DEFAULT_MARGIN = 0.3


def load(
    name: str,
    points: int | None = None,
    noise: float | None = None,
    seed: int = 0,
    margin: float | None = None,
    sample: int = 0,
) -> Dataset:
    return BUILTINS[name].load(points, noise, seed, margin, sample)


def from_formula(text: str) -> Builtin:
    return Builtin(text, "generated", formula_of(text).points, 200)


def narrowed(dataset: Dataset, columns: Sequence[str] | None, classes: Sequence[Label] | None) -> Dataset:
    """Only the named columns, in the order given, and only the rows of the named classes."""
    if columns is None and classes is None:
        return dataset
    picked = _positions("data.columns", columns or dataset.columns, dataset.columns)
    if classes is not None:
        kept = sorted(_positions("data.classes", classes, dataset.classes))
        if len(kept) < 2:
            raise Refusal("data.classes", "Name at least two different classes.")
        dataset = dataset.keeping(np.isin(dataset.labels, kept))
        labels = np.searchsorted(kept, dataset.targets).astype(float)
        dataset = replace(dataset, targets=labels, classes=tuple(dataset.classes[i] for i in kept))
    return Dataset.of(dataset.x[:, picked], dataset.targets, dataset.classes, [dataset.columns[i] for i in picked])


def _positions(field: str, wanted: Sequence[Label], known: Sequence[Label]) -> list[int]:
    for name in wanted:
        if name not in known:
            raise Refusal(field, f"This data set has no “{name}”. It has: {', '.join(map(str, known)) or 'none'}.")
    return [known.index(name) for name in dict.fromkeys(wanted)]
