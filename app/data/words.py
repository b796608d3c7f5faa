"""A column of words, as the 0/1 features that stand for it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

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
        return self.words[1:] if len(self.words) == 2 else self.words

    @property
    def span(self) -> slice:
        return slice(self.first, self.first + len(self.marked))

    @property
    def feature_names(self) -> list[str]:
        return [f"{self.name}: {word}" for word in self.marked]

    def features_for(self, codes: Indices) -> Floats:
        """(rows, features) from each row's position in `words`. A missing word, −1, sets no feature."""
        return np.asarray(codes[:, None] == np.arange(len(self.words))[-len(self.marked) :], dtype=float)

    def code_in(self, row: Floats) -> int:
        """The position of the word that a row of the data holds, or −1."""
        features = row[self.span]
        if len(self.words) == 2:
            return int(features[0] > 0.5)
        return int(features.argmax()) if features.max() > 0.5 else -1


def fields_of(columns: Sequence[str], worded: Sequence[WordColumn]) -> list[WordColumn]:
    """The table's columns as its author had them. A column of numbers has no words."""
    taken = {index for column in worded for index in range(len(columns))[column.span]}
    numbers = [WordColumn(name, index, ()) for index, name in enumerate(columns) if index not in taken]
    return sorted([*numbers, *worded], key=lambda column: column.first)


def spelled_out(fields: Sequence[WordColumn], values: Sequence[float]) -> list[float]:
    """A row of the data, from a number or a word's position for each field."""
    pairs = zip(fields, values, strict=True)
    rows = (field.features_for(np.array([value]))[0].tolist() if field.words else [value] for field, value in pairs)
    return [number for row in rows for number in row]
