"""The four stages in a row."""

from app.data.tables.choices import Choices
from app.data.tables.foresight import refuse_if_too_wide
from app.data.tables.formats import read_source
from app.data.tables.grid import grid_of
from app.data.tables.reading import Reading, reading_of
from app.data.tables.roles import Roles, roles_of


def read_table(content: bytes, choices: Choices) -> Reading:
    """The points in a file, with an account of how it was read. Raises only `Refusal`."""

    def roles_in(content: bytes) -> Roles:
        return roles_of(grid_of(read_source(content, choices), choices), choices)

    refuse_if_too_wide(content, choices, roles_in)
    return reading_of(roles_in(content), choices)
