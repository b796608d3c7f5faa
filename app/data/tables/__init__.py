"""Users' tables, in two stages: bytes to a `Grid` of cells, then a grid and `Choices` to a `Reading`.

A preview runs the stages itself, so that it can still show the grid when the choices cannot be met.
"""

from app.data.tables.choices import Choices
from app.data.tables.classes import TooManyClasses
from app.data.tables.grid import Grid, read_grid
from app.data.tables.reading import Reading, interpret
from app.data.tables.source import Dropped

__all__ = ["Choices", "Dropped", "Grid", "Reading", "TooManyClasses", "interpret", "read_grid", "read_table"]


def read_table(content: bytes, choices: Choices) -> Reading:
    """The points in a file, with an account of how it was read. Raises only `Refusal`."""
    return interpret(read_grid(content, choices), choices)
