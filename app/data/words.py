"""A column of words, as the 0/1 features that stand for it."""

from dataclasses import dataclass

import numpy as np

from app.data.rows import FileColumn
from app.engine.arrays import Floats, Indices


@dataclass(frozen=True)
class WordColumn:
    """Two words make one feature, which is 1 for the later. More make a feature for each."""

    name: str
    first: int  # The position of its first feature among the data's columns.
    words: tuple[str, ...]

    @property
    def marked(self) -> tuple[str, ...]:
        """The words that have a feature."""
        return FileColumn(self.name, self.words).marked

    @property
    def span(self) -> slice:
        return slice(self.first, self.first + len(self.marked))

    @property
    def feature_names(self) -> list[str]:
        return [f"{self.name}: {word}" for word in self.marked]

    def features_for(self, codes: Indices) -> Floats:
        """(rows, features) from each row's position in `words`. A missing word, −1, sets no feature."""
        return np.asarray(codes[:, None] == np.arange(len(self.words))[-len(self.marked) :], dtype=float)
